#pragma once

#include <tagflow/graph/box.hpp>

#include <algorithm>
#include <chrono>
#include <optional>

#include "clock.hpp"

namespace tagflow::detail {

/// Sizes the batches of one sweep node's instances, from how long they have taken. An instance may
/// take far less than the clock's unit. Not thread-safe.
class BatchPace {
 public:
  /// So that a batch takes a grain, and the last of `waiting` are shared among the workers.
  Coordinate batch(Coordinate waiting, int workers) const {
    const Coordinate fair_share = std::max(waiting / workers, instances_within(worth_sharing));
    return std::min({waiting, fair_share, instances_within(grain)});
  }

  /// Whether so many are over before another worker could be woken.
  bool is_quick(Coordinate instances) const {
    return time_ && *time_ * static_cast<double>(instances) <= worth_sharing;
  }

  /// The fixed costs of a short batch say nothing of a long one, unless it is quicker all the same.
  void add(Coordinate instances, Clock::duration taken) {
    const Nanoseconds time =
        std::max(Nanoseconds(taken) / static_cast<double>(instances), least_time);
    if (!time_ || time < *time_ || taken > worth_sharing) {
      time_ = time;
    }
  }

 private:
  using Nanoseconds = std::chrono::duration<double, std::nano>;

  static constexpr Nanoseconds least_time{0.01};
  static constexpr std::chrono::microseconds worth_sharing{25};
  /// Tracking a batch takes about 10 us once the kernel has emptied the caches.
  static constexpr std::chrono::milliseconds grain{1};

  Coordinate instances_within(Nanoseconds time) const {
    return time_ ? std::max<Coordinate>(static_cast<Coordinate>(time / *time_), 1) : 1;
  }

  /// Of one instance.
  std::optional<Nanoseconds> time_;
};

}  // namespace tagflow::detail
