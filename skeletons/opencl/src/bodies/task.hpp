#pragma once

#include <tagflow/skeletons/opencl/detail/boundary.hpp>

#include <chrono>
#include <vector>

#include "model/blueprint.hpp"

namespace tagflow::opencl::detail {

/// One item, for either body of a flow-model.
struct Task {
  const Arrays& inputs;
  Measures measures;
  /// By output: whether it is sure to be wanted on the host.
  const std::vector<bool>& downloads;
  Firing& firing;
};

struct Outcome {
  Arrays outputs;
  std::chrono::steady_clock::time_point done;
};

}  // namespace tagflow::opencl::detail
