#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "protocol/messages.hpp"

namespace tagflow::detail {

/// Finds a run in which nothing more can happen, by counting. A plain state machine.
///
/// Every instruction and message is counted as begun before its cause is counted as ended. So if a
/// wave of probes finds no more begun than an earlier wave found ended, nothing was under way in
/// between, nor ever will be. The time only says when to look: a slow kernel has not ended.
class StallDetector {
 public:
  explicit StallDetector(int ranks) : ranks_(ranks) {}

  /// Returns the probe to send to every rank, if a wave is due.
  std::optional<Probe> tick(Clock::time_point now);

  struct Finding {
    /// The next wave, to be sent at once.
    std::optional<Probe> probe{};
    /// Set if the run has stalled.
    std::optional<std::vector<Wait>> waits{};
  };

  Finding on(const Count& count);

 private:
  Probe start_wave();

  int ranks_;
  int unanswered_ = 0;
  std::optional<Clock::time_point> next_wave_;
  Count sum_;
  /// What the last wave found ended, if that was all that it found begun.
  std::optional<std::uint64_t> suspect_total_;
};

/// The failure that says what waits for what.
Failure describe_stall(const Graph& graph, std::vector<Wait> waits);

}  // namespace tagflow::detail
