#pragma once

// Parts of programs that take virtual time, for the tests of deadlines and shares.

#include <doctest/doctest.h>

#include <chrono>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "simulator/simulated.hpp"

namespace tagflow::testing {

using Duration = detail::Clock::duration;
using detail::simulate_together;
using detail::simulated_time;

inline Live firm(std::chrono::duration<double> deadline, std::chrono::duration<double> period) {
  return {.deadline = deadline, .strictness = Strictness::firm, .period = period};
}

inline auto numbers(int count) {
  return from(std::views::iota(0, count));
}

inline auto taking(Duration time) {
  return [time](int item) {
    simulate_work(time);
    return item;
  };
}

/// Gives each item to `compute` so many times at once.
template <class Compute>
auto in_parts(int parts, Compute compute) {
  const auto split = [](int item, int count) {
    return std::vector(static_cast<std::size_t>(count), item);
  };
  return scm(parts, split, compute, [](const std::vector<int>& all) { return all.front(); });
}

inline auto in_steps(int steps, Duration each) {
  return in_parts(steps, taking(each));
}

struct Delivery {
  Age age = 0;
  int item = 0;
  Duration time{};
};
using Deliveries = std::vector<Delivery>;

inline auto noting(Deliveries& seen) {
  return
      [&seen](int item, Firing& firing) { seen.push_back({firing.age(), item, simulated_time()}); };
}

inline std::vector<Age> ages_of(const Deliveries& seen) {
  const auto ages = seen | std::views::transform(&Delivery::age);
  return {ages.begin(), ages.end()};
}

inline LiveReport only_stream(const SimulationResult& result) {
  REQUIRE(message_of(result) == "no failure");
  REQUIRE(result.report.live.size() == 1);
  return result.report.live.front();
}

/// In workers that are not slowed down.
inline double capacity_of(const Machine& machine) {
  double capacity = 0;
  for (std::size_t rank = 0; rank < machine.workers.size(); ++rank) {
    capacity +=
        machine.workers[rank] / (rank < machine.slowdowns.size() ? machine.slowdowns[rank] : 1);
  }
  return capacity;
}

template <Program Whole>
detail::SimulatedRun laid_out(Whole program, const Machine& machine, Duration start = {},
                              std::optional<Duration> cancel = std::nullopt) {
  return {{build_graph(std::move(program)), cluster_of(machine)}, start, cancel};
}

}  // namespace tagflow::testing
