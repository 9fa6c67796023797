#pragma once

#include <chrono>

#include "clock.hpp"

namespace tagflow::detail {

/// How long the monitor sleeps between its chores. Each waking takes a core from a busy worker, for
/// 2 to 4% of its time at the brisk pace. But workers that never run out of work poll for
/// themselves, and so the monitor then slows down. Not thread-safe.
class MonitorPace {
 public:
  /// Short enough for a standby to take over within 2 ms.
  static constexpr std::chrono::microseconds brisk{1500};

  explicit MonitorPace(int ranks) : slow_(ranks <= few_ranks ? 4 * brisk : brisk) {}

  /// A worker is idle or blocked, or a run has begun.
  void hurry(Clock::time_point now) noexcept { brisk_until_ = now + patience; }

  Clock::duration pause(Clock::time_point now) const noexcept {
    return now < brisk_until_ ? brisk : slow_;
  }

 private:
  /// On more, a late answer keeps so many waiting that it costs more than the wakings.
  static constexpr int few_ranks = 4;
  static constexpr std::chrono::milliseconds patience{50};

  Clock::duration slow_;
  Clock::time_point brisk_until_;
};

}  // namespace tagflow::detail
