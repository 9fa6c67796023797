#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "clock.hpp"

namespace tagflow::detail {

/// How a rank's clock differs from the true time.
struct ClockError {
  Clock::duration offset{};
  /// What it gains in a second, in seconds.
  double drift = 0;
};

/// A cluster that exists only in the simulator. The defaults are those of a modest InfiniBand one.
struct Machine {
  /// The workers of every rank.
  std::vector<int> workers{1};
  /// How many times as long work takes, by rank. Ranks that are not listed have 1.
  std::vector<double> slowdowns{};
  /// By rank. Those that are not listed are right.
  std::vector<ClockError> clock_errors{};
  /// How many consecutive ranks share a host.
  int ranks_per_host = 1;
  /// The speed of each of a host's cores while 1, 2, ... are busy. More kernels than that share
  /// the cores. Empty if there are plenty, and none slows another.
  std::vector<double> core_scaling{};
  std::size_t window = SIZE_MAX;

  /// A message takes this long on top of its bytes, which pass each rank's link one after another.
  Clock::duration latency = std::chrono::microseconds(2);
  double bytes_per_second = 10e9;

  /// The processor time that the interpreter takes to send or receive a message, and to fire an
  /// instruction. A kernel takes only the time that it claims through `simulate_work`.
  Clock::duration message_overhead = std::chrono::microseconds(1);
  Clock::duration instruction_overhead = std::chrono::nanoseconds(500);

  /// And the time that it takes for each byte, at either end.
  double processor_seconds_per_byte = 0;

  /// Each message and each fireable instruction is held up by a random time below this, which
  /// brings about orders of events that real ranks seldom show.
  Clock::duration jitter{};
  std::uint64_t seed = 0;

  /// The run is cancelled when so many events have happened.
  std::size_t events_before_cancel = SIZE_MAX;
};

inline double core_speed(const Machine& machine, std::size_t busy_on_host) {
  const std::vector<double>& speeds = machine.core_scaling;
  if (busy_on_host <= speeds.size()) {
    return speeds[busy_on_host - 1];
  }
  const double share = static_cast<double>(speeds.size()) / static_cast<double>(busy_on_host);
  return speeds.empty() ? 1 : speeds.back() * share;
}

}  // namespace tagflow::detail
