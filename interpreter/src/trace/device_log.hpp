#pragma once

#include <tagflow/graph/offloading.hpp>

#include <memory>
#include <mutex>

#include "trace/traffic_log.hpp"

namespace tagflow::detail {

/// The way from the trails of a run's firings to its TrafficLog, which they may outlive.
/// Thread-safe.
class DeviceLog : public std::enable_shared_from_this<DeviceLog> {
 public:
  explicit DeviceLog(TrafficLog& traffic) : traffic_(&traffic) {}

  std::shared_ptr<DeviceTrail> trail_of(NodeId node, Age age);

  /// Before the TrafficLog is destroyed. Work is ignored from then on.
  void close();

 private:
  class Trail;

  void add(NodeId node, Age age, const DeviceWork& work);

  std::mutex mutex_;
  TrafficLog* traffic_;
};

}  // namespace tagflow::detail
