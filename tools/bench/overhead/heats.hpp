#pragma once

// How entrants become contenders in a race.

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <thread>
#include <vector>

#include "bench/overhead/entrant.hpp"
#include "bench/race.hpp"

namespace tagflow::bench {

inline void check_result(const std::string& name, bool is_right) {
  if (!is_right) {
    throw std::runtime_error(name + " gave a wrong result");
  }
}

/// Lets the threads of the last contender stop spinning.
inline void let_settle() {
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

/// A contender for each of the `entrants` that has a `way` to do the job.
template <class Way, class Job, class Result>
std::vector<Contender> heat(const std::vector<Entrant>& entrants, Way Entrant::* way, Job job,
                            Result expected) {
  std::vector<Contender> contenders;
  for (const Entrant& entrant : entrants) {
    const auto run = [&entrant, way, job, expected] {
      let_settle();
      return time_of([&] { check_result(entrant.name, (entrant.*way)(job) == expected); });
    };
    if (entrant.*way) {
      contenders.push_back({entrant.name, run});
    }
  }
  return contenders;
}

/// Adds how the first of `timings` compares with the main peer, if that took part.
inline void compare_with_main_peer(const std::vector<Timing>& timings, double target,
                                   Section& section) {
  const auto peer = std::ranges::find(timings, main_peer, &Timing::name);
  if (peer != timings.end()) {
    section.figures.push_back(speedup(timings.front(), *peer, target));
  }
}

}  // namespace tagflow::bench
