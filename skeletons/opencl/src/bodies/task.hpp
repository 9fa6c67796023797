#pragma once

#include <tagflow/graph/offloading.hpp>
#include <tagflow/skeletons/opencl/detail/boundary.hpp>

#include <chrono>
#include <vector>

#include "model/blueprint.hpp"

namespace tagflow::opencl::detail {

using tagflow::detail::Destination;

/// One item, for either body of a flow-model.
struct Task {
  const Arrays& inputs;
  Measures measures;
  /// By output.
  const std::vector<Destination>& destinations;
  Firing& firing;
};

struct Outcome {
  Arrays outputs;
  std::chrono::steady_clock::time_point done;
};

}  // namespace tagflow::opencl::detail
