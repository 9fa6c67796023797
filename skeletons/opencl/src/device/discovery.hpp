#pragma once

#include <tagflow/skeletons/opencl/flow_model.hpp>

#include <string>
#include <vector>

namespace tagflow::opencl::detail {

class Device;

struct DeviceChoice {
  /// The best first. They live as long as the process.
  std::vector<Device*> devices{};
  /// Why there are none, if so.
  std::string problem{};
};

/// Those that this process may use, given how many ranks come before it on its host. The first call
/// loads the drivers.
DeviceChoice usable_devices(int place_on_host);

/// Those of them that fit `model`.
DeviceChoice fitting_devices(int place_on_host, const FlowModel& model);

RankDevices report_devices(int place_on_host);

}  // namespace tagflow::opencl::detail
