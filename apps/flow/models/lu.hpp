#pragma once

#include <tagflow/skeletons/opencl/flow_model.hpp>

#include <cstdint>

namespace tagflow::flow_app {

enum class Remap : std::uint8_t {
  /// Each iteration covers the whole matrix, and forwards the elements that are finished.
  off,
  /// Each iteration covers only the corner that is left.
  on,
};

/// LU decomposition with partial pivoting, a column for each iteration.
///
/// It takes a square matrix of floats. It gives the factors as one such matrix, with L below the
/// diagonal, where its ones are left out; and as `std::int32_t`, the row of the input that each row
/// of L U equals. A column with no pivot leaves a 0 on the diagonal.
opencl::FlowModel lu_model(Remap remap, opencl::Processor processor);

}  // namespace tagflow::flow_app
