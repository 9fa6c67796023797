#pragma once

#include <tagflow/graph/tag.hpp>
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

/// Those that this process, as `rank`, may use. The first call loads the drivers.
DeviceChoice usable_devices(Rank rank);

/// Those of them that fit `model`.
DeviceChoice fitting_devices(Rank rank, const FlowModel& model);

RankDevices report_devices(Rank rank);

}  // namespace tagflow::opencl::detail
