#pragma once

#include <atomic>
#include <cstdint>

#include "clock.hpp"
#include "trace/format.hpp"

namespace tagflow::detail {

/// One rank's view of the time that a trace's ranks share. Thread-safe.
///
/// Ranks agree on it once, and from then on each parcel says when it left. A clock that finds
/// itself behind jumps forward, so that nothing arrives before it left, however the clocks drift.
class TraceClock {
 public:
  /// The real time, from about now. It takes 2 ms to measure the processor's counter.
  TraceClock();

  /// The simulator's time.
  explicit TraceClock(TimeSource source) : source_(std::move(source)), is_real_(false) {}

  TraceTime now() const noexcept { return own_time() + offset_.load(std::memory_order_relaxed); }

  bool is_real() const noexcept { return is_real_; }

  /// Before the first event.
  void shift(TraceTime step) noexcept { offset_ += step; }

  /// Returns the time, having seen to it that this is not before `past`.
  TraceTime now_after(TraceTime past) noexcept;

 private:
  static constexpr int fraction_bits = 32;

  static std::uint64_t read_counter() noexcept {
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return 0;
#endif
  }

  TraceTime own_time() const noexcept {
    if (nanoseconds_a_count_ == 0) {
      return std::chrono::nanoseconds(source_().time_since_epoch()).count();
    }
    __extension__ using Wide = unsigned __int128;
    return static_cast<TraceTime>((Wide{read_counter()} * nanoseconds_a_count_) >> fraction_bits);
  }

  void measure_counter();

  TimeSource source_ = Clock::now;
  bool is_real_ = true;
  /// Zero unless the counter is used, which is read in less than half the system clock's time.
  std::uint64_t nanoseconds_a_count_ = 0;
  std::atomic<TraceTime> offset_ = 0;
};

}  // namespace tagflow::detail
