#pragma once

#include <tagflow/graph/tag.hpp>
#include <tagflow/graph/timing.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "clock.hpp"

namespace tagflow::detail {

/// When a live source is called, when its items count as captured, and the slots of its shared
/// clock. Times are reckoned from the origin, so no error adds up. Not thread-safe.
class Cadence {
 public:
  using Seconds = std::chrono::duration<double>;

  Cadence() = default;
  /// With a `period` of zero the source paces itself. It may fall behind by its `tolerance`.
  Cadence(Clock::time_point origin, Seconds period, const std::optional<SharedClock>& clock,
          Clock::duration tolerance)
      : origin_(origin),
        period_(period),
        slot_(clock.value_or(SharedClock()).period),
        tolerance_(tolerance) {}

  Clock::time_point next_call() const {
    return origin_ + slippage_ + scaled(period_, static_cast<double>(items_));
  }

  /// For the item that the source has just given. A paced one counts from when its call was due, as
  /// a camera would not have waited for a free worker.
  Clock::time_point capture(Clock::time_point now) {
    if (period_ == Seconds::zero()) {
      return now;
    }
    if (!has_slots()) {
      slip_if_too_slow(now);
    }
    const Clock::time_point captured = next_call();
    ++items_;
    return captured;
  }

  bool has_slots() const noexcept { return slot_ > Seconds::zero(); }

  Clock::time_point start_of(Age slot) const {
    return origin_ + scaled(slot_, static_cast<double>(slot));
  }

  Age slot_at(Clock::time_point time) const {
    const auto guess = static_cast<Age>(std::max(0.0, std::round((time - origin_) / slot_)));
    return guess > 0 && start_of(guess) > time ? guess - 1 : guess;
  }

  /// The slot for an item, of which `first_free` is the earliest that is left. A camera that runs
  /// close to the slots' borders would lose every frame that is a little early, so such a frame may
  /// have the next slot.
  std::optional<Age> slot_for(Clock::time_point captured, Age first_free) const {
    if (captured < start_of(first_free) - scaled(slot_, 0.25)) {
      return std::nullopt;
    }
    return std::max(first_free, slot_at(captured));
  }

 private:
  /// After a hiccup a source catches up, and loses some items. One that is slower than its period
  /// never would, and would lose all. So its calls are put off for as long as that lasts.
  void slip_if_too_slow(Clock::time_point now) {
    constexpr int items_to_judge_by = 4;
    const Clock::time_point called = std::exchange(last_capture_, now);
    const Clock::duration lag = called - next_call();
    if (lag <= (is_slipping_ ? Clock::duration::zero() : tolerance_)) {
      is_slipping_ = false;
      items_behind_ = 0;
    } else if (items_behind_++ % items_to_judge_by == 0) {
      is_slipping_ = is_slipping_ || (items_behind_ > 1 && lag >= earlier_lag_);
      earlier_lag_ = lag;
    }
    slippage_ += is_slipping_ ? lag : Clock::duration::zero();
  }

  Clock::time_point origin_;
  Seconds period_{};
  Seconds slot_{};
  std::uint64_t items_ = 0;

  Clock::duration tolerance_{};
  Clock::duration slippage_{};
  Clock::time_point last_capture_ = origin_;
  Clock::duration earlier_lag_{};
  std::uint64_t items_behind_ = 0;
  bool is_slipping_ = false;
};

}  // namespace tagflow::detail
