#include "trace/analysis/device_load.hpp"

#include <algorithm>
#include <utility>

namespace tagflow::trace {
namespace {

/// The length of a union of periods, which must come in the order of their starts.
class Coverage {
 public:
  void add(Time start, Time end) {
    length_ += std::max<Time>(end - std::max(start, covered_until_), 0);
    covered_until_ = std::max(covered_until_, end);
  }

  Time length() const noexcept { return length_; }

 private:
  Time length_ = 0;
  Time covered_until_ = 0;
};

CommandSum& sum_for(DeviceAction action, CommandSums& sums) {
  const std::array by_action{&sums.uploads, &sums.launches, &sums.downloads, &sums.fills};
  return *by_action.at(static_cast<std::size_t>(action));
}

/// Takes one device's commands in the order of their starts.
class DeviceMeter {
 public:
  void add(const DeviceCommand& command) {
    add_to(sum_for(command.action, load_.all), command);
    add_to(sum_for(command.action, load_.nodes[command.node]), command);
    const DeviceQueue queue = queue_of(command.action);
    queues_.at(static_cast<std::size_t>(queue)).add(command.start, command.end);
    active_.add(command.start, command.end);
    if (queue != DeviceQueue::launches) {
      copying_.add(command.start, command.end);
    }
    if (command.action == DeviceAction::launch) {
      extend_series(command);
    }
  }

  DeviceLoad finish() && {
    Coverage engaged;
    for (const auto& [start, end] : series_) {
      engaged.add(start, end);
    }
    std::ranges::transform(queues_, load_.busy.begin(), &Coverage::length);
    load_.copying = copying_.length();
    load_.active = active_.length();
    load_.engaged = engaged.length();
    return std::move(load_);
  }

 private:
  void extend_series(const DeviceCommand& launch) {
    const auto [entry, is_new] = places_.try_emplace({launch.node, launch.age}, series_.size());
    if (is_new) {
      series_.emplace_back(launch.start, launch.end);
    }
    Time& end = series_[entry->second].second;
    end = std::max(end, launch.end);
  }

  DeviceLoad load_;
  std::array<Coverage, device_queues.size()> queues_{};
  Coverage copying_;
  Coverage active_;
  /// From the first to the last launch of each node and age, by start.
  std::vector<std::pair<Time, Time>> series_;
  std::map<std::pair<NodeId, Age>, std::size_t> places_;
};

}  // namespace

DeviceQueue queue_of(DeviceAction action) {
  if (action == DeviceAction::upload) {
    return DeviceQueue::uploads;
  }
  return action == DeviceAction::download ? DeviceQueue::downloads : DeviceQueue::launches;
}

std::string_view name_of(DeviceQueue queue) {
  constexpr std::array names{"uploads", "launches", "downloads"};
  return names.at(static_cast<std::size_t>(queue));
}

void add_to(CommandSum& sum, const DeviceCommand& command) {
  ++sum.count;
  sum.amount += command.amount;
  sum.time += command.end - command.start;
}

std::vector<DeviceLoad> measure_devices(const TracedRun& run) {
  std::vector<DeviceMeter> meters(run.devices.size());
  for (const DeviceCommand& command : run.device_commands) {
    meters[command.device].add(command);
  }
  std::vector<DeviceLoad> loads;
  loads.reserve(meters.size());
  for (DeviceMeter& meter : meters) {
    loads.push_back(std::move(meter).finish());
  }
  return loads;
}

}  // namespace tagflow::trace
