#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "clock.hpp"

namespace tagflow::detail {

/// How long the two sides of one race node have lately taken on this rank. Not thread-safe.
class RaceRecord {
 public:
  /// How long before its result is needed the fallback should start. Unknown at first.
  Clock::duration fallback_lead() const noexcept { return fallback_lead_; }

  /// Twice its time, since it may have to wait for a worker.
  void note_fallback(Clock::duration taken) { fallback_lead_ = 2 * taken; }

  void note_best(Clock::duration taken) {
    best_times_.at(next_++ % best_times_.size()) = taken;
    if (std::exchange(is_on_trial_, false)) {
      best_times_.fill(taken);
    }
  }

  /// For an item whose age has `time` for it.
  bool is_best_worth_trying(Clock::duration time) {
    most_time_ = std::max(time, most_time_ - ((most_time_ - time) / 32));
    if (usual_best_time() > most_time_) {
      return is_trial_due();
    }
    patience_ = 1;
    // An item that has less than others had has queued, and so will those behind it. Its wait
    // counts twice, so that the queue shrinks before a live source has to drop items.
    return usual_best_time() <= time - (most_time_ - time);
  }

 private:
  static constexpr int most_patience = 64;

  Clock::duration usual_best_time() const {
    const auto [first, second, third] = best_times_;
    return std::clamp(third, std::min(first, second), std::max(first, second));
  }

  /// A best that no item has time for is tried ever more seldom, since items may become easier.
  bool is_trial_due() {
    if (++untried_ <= patience_) {
      return false;
    }
    untried_ = 0;
    patience_ = std::min(2 * patience_, most_patience);
    is_on_trial_ = true;
    return true;
  }

  Clock::duration fallback_lead_ = std::chrono::hours(24);
  std::array<Clock::duration, 3> best_times_{};
  std::size_t next_ = 0;
  /// That of the items which have not queued. It fades, as the work before the race may grow.
  Clock::duration most_time_{};
  int untried_ = 0;
  int patience_ = 1;
  bool is_on_trial_ = false;
};

}  // namespace tagflow::detail
