#pragma once

#include <atomic>
#include <cstdint>

#include "dataflow/ledger.hpp"
#include "deadlines/run_clock.hpp"
#include "trace/traffic_log.hpp"

namespace tagflow::detail {

/// The time of a run that has live streams or races, and what it means for a call. A token carries
/// its deadline, so each rank judges for itself, and no message has to catch up with an age.
/// Thread-safe.
class Deadlines {
 public:
  /// `log` is null unless the run is traced.
  Deadlines(const Layout& layout, const TimeSource& local, Stops& stops, Ledger& ledger,
            TrafficLog* log);

  RunClock& clock() noexcept { return clock_; }
  Clock::time_point now() const { return clock_.now(); }

  /// Whether a call's result would be of no use, since its age is dropped or its side has lost.
  bool is_forsaken(NodeId node, const Position& position, Clock::time_point now) const;

  /// Before a call: makes gaps of inputs that it must not work on. Returns whether it is forsaken.
  bool screen(NodeId node, const Position& position, Clock::time_point now, Inputs inputs,
              Effects& effects);
  /// Fails the node if it has gone past a hard deadline, and returns whether it has.
  bool enforce(NodeId node, const Position& position, Clock::time_point now, Effects& effects);

  /// Tells the head of the port's stream, if that is live.
  void report(Port reader, Arrival arrival, Effects& effects) const;

  /// Fails a live source, as if its call had thrown.
  void fail(NodeId source, Age age, const std::string& reason, Effects& effects);
  /// Whether a failure has made the stream's ages worthless from this one on.
  bool is_discarded(StreamId stream, Age age) const {
    return age >= stops_.first_discarded(stream);
  }

  void log(IncidentKind kind, NodeId node, Age age, Clock::time_point start,
           Clock::time_point end) const;

  /// Changes with each call on this rank that is not a source's.
  std::uint64_t progress() const noexcept { return progress_.load(std::memory_order_relaxed); }

 private:
  bool is_late(NodeId node, const Position& position, Clock::time_point now,
               Strictness strictness) const;
  bool is_expired(NodeId node, const Position& position, Clock::time_point now) const;
  void replace_values(NodeId node, Inputs inputs, Gap gap) const;

  const Layout& layout_;
  Stops& stops_;
  Ledger& ledger_;
  TrafficLog* log_;
  RunClock clock_;
  std::atomic<std::uint64_t> progress_ = 0;
};

/// When a call at `position` is needed by, for its age or for a race that it is in.
Clock::time_point needed_by(const Position& position);

}  // namespace tagflow::detail
