#pragma once

#include <atomic>
#include <chrono>

#include "clock.hpp"

namespace tagflow::detail {

/// One rank's view of the time that a run's deadlines are in. Thread-safe.
///
/// It starts as rank 0's, and every parcel says when it left. A clock that finds itself behind
/// jumps forward. So however hosts' clocks drift, none lags by much more than the quickest recent
/// message took, and what one rank has found late is late for every rank that hears from it.
class RunClock {
 public:
  RunClock(const TimeSource& local, bool leads)
      : local_(local), offset_(leads ? Clock::duration::zero() : far_behind) {}

  Clock::time_point now() const { return local_() + offset_.load(); }

  void hear(Clock::time_point sent) {
    const Clock::duration least = sent - local_();
    Clock::duration offset = offset_.load();
    while (offset < least && !offset_.compare_exchange_weak(offset, least)) {
    }
  }

  /// What the rank's own clock shows at `time`, or later.
  Clock::time_point to_local(Clock::time_point time) const { return time - offset_.load(); }

 private:
  static constexpr Clock::duration far_behind = -std::chrono::years(100);

  const TimeSource& local_;
  std::atomic<Clock::duration> offset_;
};

}  // namespace tagflow::detail
