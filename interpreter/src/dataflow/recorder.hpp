#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "dataflow/layout.hpp"
#include "protocol/messages.hpp"
#include "trace/device_log.hpp"
#include "trace/firing_log.hpp"
#include "trace/trace_clock.hpp"
#include "trace/trace_file.hpp"
#include "trace/traffic_log.hpp"

namespace tagflow::detail {

/// What is to be recorded of a run. All ranks must agree, but for the file.
struct TraceSetting {
  /// Null if nothing is.
  TraceClock* clock = nullptr;
  bool keeps_events = false;
  bool keeps_totals = false;
  /// On rank 0.
  std::optional<RunTrace> destination{};
};

/// The logs of one run on one rank. Thread-safe.
class Recorder {
 public:
  Recorder(const Layout& layout, const TraceSetting& setting);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() { devices_->close(); }

  TraceClock& clock() const noexcept { return clock_; }
  bool keeps_events() const noexcept { return keeps_events_; }

  /// Whether so much waits to be written that events may soon be lost.
  bool is_filling_up() const noexcept { return *budget_ < whole_budget_ / 16 * 15; }

  FiringLog& log_of(int thread) { return *logs_[static_cast<std::size_t>(thread)]; }
  TrafficLog& traffic() noexcept { return traffic_; }
  DeviceLog& devices() noexcept { return *devices_; }

  /// The events since the last call.
  std::vector<TraceBlock> collect();
  TraceBlock status();

  /// By NodeId; empty unless totals are kept.
  std::vector<NodeTime> times() const;

 private:
  const Layout& layout_;
  TraceClock& clock_;
  bool keeps_events_;
  PageBudget budget_;
  std::int64_t whole_budget_ = *budget_;
  /// By thread.
  std::vector<std::unique_ptr<FiringLog>> logs_;
  TrafficLog traffic_;
  std::shared_ptr<DeviceLog> devices_ = std::make_shared<DeviceLog>(traffic_);
};

}  // namespace tagflow::detail
