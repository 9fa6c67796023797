#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "trace/model/traced_run.hpp"

namespace tagflow::trace {

/// A device's queues overlap each other, and each does one command at a time.
enum class DeviceQueue : std::uint8_t { uploads, launches, downloads };

/// In the order in which an item passes them.
inline constexpr std::array device_queues{DeviceQueue::uploads, DeviceQueue::launches,
                                          DeviceQueue::downloads};

/// Fills go with the launches.
DeviceQueue queue_of(DeviceAction action);

std::string_view name_of(DeviceQueue queue);

/// The sums of some commands of one action.
struct CommandSum {
  std::uint64_t count = 0;
  /// The work-items of launches, and otherwise bytes.
  std::uint64_t amount = 0;
  Time time = 0;
};

void add_to(CommandSum& sum, const DeviceCommand& command);

struct CommandSums {
  CommandSum uploads{};
  CommandSum launches{};
  CommandSum downloads{};
  CommandSum fills{};
};

struct DeviceLoad {
  CommandSums all{};
  /// Of the nodes that have used it.
  std::map<NodeId, CommandSums> nodes{};

  // These count a moment once, however many commands cover it.
  /// By DeviceQueue.
  std::array<Time, device_queues.size()> busy{};
  /// With an upload or a download.
  Time copying = 0;
  /// With any command.
  Time active = 0;
  /// Between the first and the last launch of one node at one age.
  Time engaged = 0;
};

inline Time busy_time(const DeviceLoad& load, DeviceQueue queue) {
  return load.busy.at(static_cast<std::size_t>(queue));
}

/// In the order of `TracedRun::devices`.
std::vector<DeviceLoad> measure_devices(const TracedRun& run);

}  // namespace tagflow::trace
