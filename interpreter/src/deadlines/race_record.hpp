#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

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
    untried_ = 0;
  }

  /// For an item that has `time` for it. Not if most of the last few tries took longer, but now and
  /// then all the same, as items may have become easier.
  bool is_best_worth_trying(Clock::duration time) {
    // An item that has less than others had has queued, and so will those behind it. Its wait
    // counts twice, so that the queue shrinks before a live source has to drop items.
    most_time_ = std::max(most_time_, time);
    time -= most_time_ - time;
    const auto too_slow =
        std::ranges::count_if(best_times_, [time](auto one) { return one > time; });
    if (2 * too_slow <= std::ssize(best_times_) || ++untried_ > most_untried) {
      untried_ = 0;
      return true;
    }
    return false;
  }

 private:
  static constexpr int most_untried = 64;

  Clock::duration fallback_lead_ = std::chrono::hours(24);
  std::array<Clock::duration, 3> best_times_{};
  std::size_t next_ = 0;
  Clock::duration most_time_{};
  int untried_ = 0;
};

}  // namespace tagflow::detail
