#pragma once

#include <vector>

#include "filters/compiling/network.hpp"

namespace tagflow::detail::filters {

/// The smallest iteration of a network's steady state. Where a dynamic rate parts two regions, each
/// has its own.
struct Iteration {
  /// By actor, how many periods of its flows it fires.
  std::vector<Count> periods;
  /// By tape.
  std::vector<Count> items;
};

inline Count firings_in(const Iteration& iteration, const Network& network, ActorId actor) {
  return iteration.periods[actor] * network.actors[actor].inputs.front().flow.period;
}

/// Solves the balance equations. Throws Error, naming an edge, if there is no solution, or if an
/// iteration would be too large.
Iteration balance(const Network& network);

/// Throws Error, naming its edge, if a loop with static rates has too few initial tokens.
void check_loops(const Network& network, const Iteration& iteration);

}  // namespace tagflow::detail::filters
