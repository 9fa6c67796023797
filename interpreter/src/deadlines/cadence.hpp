#pragma once

#include <tagflow/graph/tag.hpp>
#include <tagflow/graph/timing.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <optional>

#include "clock.hpp"

namespace tagflow::detail {

/// When a live source is called, when its items count as captured, and the slots of its shared
/// clock. Times are reckoned from the origin, so no error adds up. Not thread-safe.
class Cadence {
 public:
  using Seconds = std::chrono::duration<double>;

  Cadence() = default;
  /// With a `period` of zero the source paces itself.
  Cadence(Clock::time_point origin, Seconds period, const std::optional<SharedClock>& clock)
      : origin_(origin), period_(period), slot_(clock.value_or(SharedClock()).period) {}

  Clock::time_point next_call() const {
    return origin_ + scaled(period_, static_cast<double>(items_));
  }

  /// For the item that the source has just given. A paced one counts from when its call was due, as
  /// a camera would not have waited for a free worker.
  Clock::time_point capture(Clock::time_point now) {
    const Clock::time_point captured = period_ > Seconds::zero() ? next_call() : now;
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
  Clock::time_point origin_;
  Seconds period_{};
  Seconds slot_{};
  std::uint64_t items_ = 0;
};

}  // namespace tagflow::detail
