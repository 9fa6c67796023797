#include "trace/trace_clock.hpp"

#include <cmath>
#include <fstream>
#include <string>
#include <thread>

namespace tagflow::detail {
namespace {

/// Linux keeps time by the counter only where that is steady, and the same on all cores.
bool system_trusts_counter() {
  std::string source;
  std::ifstream("/sys/devices/system/clocksource/clocksource0/current_clocksource") >> source;
  return source == "tsc";
}

struct CounterReading {
  Clock::time_point time;
  std::uint64_t count = 0;
};

/// The best of a few, since the thread may lose its core between the two.
CounterReading read_together(std::uint64_t (*read_counter)()) {
  CounterReading best;
  std::uint64_t narrowest = UINT64_MAX;
  for (int attempt = 0; attempt < 8; ++attempt) {
    const std::uint64_t before = read_counter();
    const Clock::time_point time = Clock::now();
    const std::uint64_t width = read_counter() - before;
    if (width < narrowest) {
      narrowest = width;
      best = {time, before + (width / 2)};
    }
  }
  return best;
}

}  // namespace

TraceClock::TraceClock() {
  if (read_counter() != 0 && system_trusts_counter()) {
    measure_counter();
  }
  shift(-own_time());
}

void TraceClock::measure_counter() {
  const CounterReading first = read_together(read_counter);
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  const CounterReading second = read_together(read_counter);
  const std::chrono::duration<double, std::nano> between = second.time - first.time;
  const double each = between.count() / static_cast<double>(second.count - first.count);
  nanoseconds_a_count_ = static_cast<std::uint64_t>(std::ldexp(each, fraction_bits));
}

TraceTime TraceClock::now_after(TraceTime past) noexcept {
  const TraceTime own = own_time();
  TraceTime offset = offset_.load();
  while (own + offset < past) {
    offset_.compare_exchange_weak(offset, past - own);
  }
  return own + offset;
}

}  // namespace tagflow::detail
