#pragma once

#include <atomic>
#include <chrono>
#include <compare>

namespace tagflow::detail::p2g {

/// A time on this rank's steady clock.
struct Moment {
  std::chrono::nanoseconds since_start{};
};

/// Makes this the start of the run. Call it before any kernel fires.
void start_clock();

/// The time at which it is read.
struct Now {
  operator Moment() const;
};

inline constexpr Now now{};

/// A Moment that a rank's kernels share. It begins as the start of the run.
class Timer {
 public:
  Timer() = default;
  Timer(const Timer&) = delete;
  ~Timer() = default;

  operator Moment() const noexcept { return {std::chrono::nanoseconds(ticks_.load())}; }

  Timer& operator=(Moment moment) noexcept {
    ticks_ = moment.since_start.count();
    return *this;
  }

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it only copies a number.
  Timer& operator=(const Timer& other) noexcept {
    ticks_ = other.ticks_.load();
    return *this;
  }

  Timer& operator+=(std::chrono::nanoseconds duration) noexcept {
    ticks_ += duration.count();
    return *this;
  }

  Timer& operator-=(std::chrono::nanoseconds duration) noexcept { return *this += -duration; }

 private:
  std::atomic<std::chrono::nanoseconds::rep> ticks_ = 0;
};

// Their Moments are not deduced, as those of <chrono> are, so that a Timer and `now` convert.

template <class Rep, class Period>
Moment operator+(Moment moment, std::chrono::duration<Rep, Period> duration) {
  return {moment.since_start + std::chrono::round<std::chrono::nanoseconds>(duration)};
}

template <class Rep, class Period>
Moment operator-(Moment moment, std::chrono::duration<Rep, Period> duration) {
  return moment + -duration;
}

inline std::chrono::nanoseconds operator-(Moment later, Moment earlier) {
  return later.since_start - earlier.since_start;
}

inline std::strong_ordering operator<=>(Moment one, Moment other) {
  return one.since_start <=> other.since_start;
}

inline bool operator==(Moment one, Moment other) {
  return one.since_start == other.since_start;
}

}  // namespace tagflow::detail::p2g
