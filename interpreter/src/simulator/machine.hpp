#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "clock.hpp"

namespace tagflow::detail {

/// A cluster that exists only in the simulator. The defaults are those of a modest InfiniBand one.
struct Machine {
  /// The workers of every rank.
  std::vector<int> workers{1};
  /// How many times as long work takes, by rank. Ranks that are not listed have 1.
  std::vector<double> slowdowns{};
  std::size_t window = SIZE_MAX;

  /// A message takes this long on top of its bytes, which pass each rank's link one after another.
  Clock::duration latency = std::chrono::microseconds(2);
  double bytes_a_second = 10e9;

  /// The processor time that the interpreter takes to send or receive a message, and to fire an
  /// instruction. A kernel takes only the time that it claims through `simulate_work`.
  Clock::duration message_overhead = std::chrono::microseconds(1);
  Clock::duration instruction_overhead = std::chrono::nanoseconds(500);

  /// Each message and each fireable instruction is held up by a random time below this, which
  /// brings about orders of events that real ranks seldom show.
  Clock::duration jitter{};
  std::uint64_t seed = 0;
};

}  // namespace tagflow::detail
