#pragma once

#include <algorithm>
#include <chrono>

namespace tagflow::detail {

/// Paces a thread that has to poll. MPI offers no way to sleep until a message comes, and its
/// blocking calls spin. Pauses grow with the idle time, so they add a bounded share to any wait.
class Backoff {
 public:
  using Duration = std::chrono::steady_clock::duration;

  /// A sleep and a wake cost about this much, so a shorter wait is better spent looking again.
  static constexpr Duration spin = std::chrono::microseconds(100);
  static constexpr Duration longest_pause = std::chrono::milliseconds(2);

  void reset() noexcept { idle_since_ = TimePoint::max(); }

  /// Zero at first, then a quarter of the time since the first call after `reset`.
  Duration next_pause() {
    const auto now = std::chrono::steady_clock::now();
    idle_since_ = std::min(idle_since_, now);
    const Duration idle = now - idle_since_;
    return idle < spin ? Duration::zero() : std::min(idle / 4, longest_pause);
  }

 private:
  using TimePoint = std::chrono::steady_clock::time_point;

  TimePoint idle_since_ = TimePoint::max();
};

}  // namespace tagflow::detail
