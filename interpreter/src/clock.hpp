#pragma once

#include <chrono>
#include <functional>

namespace tagflow::detail {

using Clock = std::chrono::steady_clock;

/// Tells the time, which in the simulator is not the wall's.
using TimeSource = std::function<Clock::time_point()>;

/// The deadline of whatever has none.
inline constexpr Clock::time_point never = Clock::time_point::max();

/// Whether an option may give it. No sum of such times overflows the clock.
constexpr bool is_sensible_time(std::chrono::duration<double> time) {
  return time.count() > 0 && time <= std::chrono::years(10);
}

constexpr double in_seconds(Clock::duration time) {
  return std::chrono::duration<double>(time).count();
}

inline Clock::duration scaled(std::chrono::duration<double> time, double factor) {
  return std::chrono::round<Clock::duration>(time * factor);
}

}  // namespace tagflow::detail
