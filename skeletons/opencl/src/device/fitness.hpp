#pragma once

#include <tagflow/skeletons/opencl/flow_model.hpp>

#include <string>

namespace tagflow::opencl::detail {

/// Why the device does not fit, as in "lacks cl_khr_fp64". Empty if it does.
std::string lack_of(const DeviceInfo& info, const FlowModel& model);

}  // namespace tagflow::opencl::detail
