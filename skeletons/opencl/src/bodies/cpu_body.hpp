#pragma once

#include "bodies/task.hpp"

namespace tagflow::opencl::detail {

/// Calls the model's CPU body for each iteration, with the same swaps as on a device.
Outcome run_on_cpu(const Blueprint& blueprint, const Task& task);

}  // namespace tagflow::opencl::detail
