#pragma once

#include <tagflow/tagflow.hpp>

#include <stop_token>
#include <string>
#include <utility>

#include "simulator/simulation.hpp"

namespace tagflow::testing {

using detail::Machine;
using detail::simulate_work;
using detail::SimulationResult;

inline Machine ranks_of_one_worker(std::size_t ranks) {
  return {.workers = std::vector<int>(ranks, 1)};
}

template <Program Whole>
SimulationResult simulated(Whole program, const Machine& machine,
                           const std::stop_token& cancel = {}) {
  return simulate(detail::Layout(build_graph(std::move(program)), cluster_of(machine)), machine,
                  cancel);
}

inline std::string message_of(const SimulationResult& result) {
  const std::optional<detail::Failure>& failure = result.outcomes.front().failure;
  return failure ? failure->message : "no failure";
}

}  // namespace tagflow::testing
