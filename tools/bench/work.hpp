#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "bench/race.hpp"

namespace tagflow::bench {

/// A fixed amount of work: a loop on the clock would count the interpreter's time as its own. Each
/// round needs the one before, so that no compiler or processor can take a short cut.
inline std::uint64_t work(std::uint64_t value, std::uint64_t rounds) {
  for (std::uint64_t round = 0; round < rounds; ++round) {
    value = (value ^ (value >> 29)) * 6364136223846793005;
  }
  return value;
}

/// For work whose result nothing else needs.
inline void spin(std::uint64_t rounds) {
  volatile std::uint64_t value = 1;
  value = work(value, rounds);
}

/// How many rounds take so long on this core, at best.
inline std::uint64_t rounds_for(double seconds) {
  constexpr std::uint64_t trial = 2'000'000;
  static const double seconds_a_trial = [] {
    double best = std::numeric_limits<double>::max();
    for (int attempt = 0; attempt < 15; ++attempt) {
      best = std::min(best, time_of([] { spin(trial); }));
    }
    return best;
  }();
  return static_cast<std::uint64_t>(seconds / seconds_a_trial * trial);
}

}  // namespace tagflow::bench
