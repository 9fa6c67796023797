#include "filters/compiling/balance.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

#include "filters/compiling/counting.hpp"

namespace tagflow::detail::filters {
namespace {

/// Has an unknown for each tape and each actor. Those that static rates have tied together so far
/// form a region, whose values are its smallest solution.
class Balancer {
 public:
  explicit Balancer(const Network& network)
      : network_(network), values_(network.tapes.size() + network.actors.size(), 1) {
    for (std::size_t unknown = 0; unknown < values_.size(); ++unknown) {
      region_of_.push_back(unknown);
      regions_.push_back({unknown});
    }
  }

  /// An actor's outputs are tied first, and a loop is closed last, so that a contradiction shows at
  /// the joiner where the two rates meet.
  Iteration solve() && {
    const Writers writers = find_writers(network_);
    for (const ActorId actor : actor_ids(network_)) {
      for (const Connection& output : network_.actors[actor].outputs) {
        tie(actor, output);
      }
      for (const Connection& input : network_.actors[actor].inputs) {
        if (writers[input.tape].value_or(0) <= actor) {
          tie(actor, input);
        }
      }
    }
    for (const ActorRange loop : find_loops(network_)) {
      tie(loop.first, network_.actors[loop.first].inputs.back());
    }
    const auto first_actor = values_.begin() + std::ssize(network_.tapes);
    return {.periods = {first_actor, values_.end()}, .items = {values_.begin(), first_actor}};
  }

 private:
  void tie(ActorId actor, const Connection& connection) {
    if (is_dynamic(connection.flow)) {
      return;
    }
    const std::size_t own = network_.tapes.size() + actor;
    const Count carried = values_[connection.tape];
    const Count moved = values_[own] * items_a_period(connection.flow);
    if (region_of_[own] == region_of_[connection.tape]) {
      if (carried != moved) {
        refuse_rates(actor, connection.tape, carried, moved);
      }
      return;
    }
    const Count common = std::gcd(carried, moved);
    if (!scale(connection.tape, moved / common) || !scale(own, carried / common)) {
      throw Error(
          fmt::format("with the rates of \"{}\", one iteration of the steady state would "
                      "put more than {} items on an edge",
                      network_.actors[actor].name, most_items));
    }
    merge(region_of_[own], region_of_[connection.tape]);
  }

  /// Returns false if the region of `unknown` has grown too large.
  bool scale(std::size_t unknown, Count factor) {
    return factor == 1 ||
           std::ranges::all_of(regions_[region_of_[unknown]], [&](std::size_t member) {
             return factor <= most_items && (values_[member] *= factor) <= most_items;
           });
  }

  void merge(std::size_t kept, std::size_t dissolved) {
    if (regions_[kept].size() < regions_[dissolved].size()) {
      std::swap(kept, dissolved);
    }
    for (const std::size_t member : std::exchange(regions_[dissolved], {})) {
      region_of_[member] = kept;
      regions_[kept].push_back(member);
    }
  }

  [[noreturn]] void refuse_rates(ActorId reader, TapeId tape, Count given, Count taken) const {
    const Count common = std::gcd(given, taken);
    throw Error(fmt::format(
        "the rates do not balance on {}: it gets {} for every {} that \"{}\" takes from it",
        name_edge(network_, tape, reader), given / common, taken / common,
        network_.actors[reader].name));
  }

  const Network& network_;
  /// The tapes' come first.
  std::vector<Count> values_;
  std::vector<std::size_t> region_of_;
  std::vector<std::vector<std::size_t>> regions_;
};

/// Counts a loop's firings as if its input had no end.
class LoopTrial {
 public:
  LoopTrial(const Network& network, ActorRange loop)
      : network_(network), loop_(loop), items_(network.tapes.size(), 0) {
    items_[network.actors[loop.first].inputs.front().tape] = endless;
  }

  Count firings_of(ActorId actor) const { return firings_allowed(network_.actors[actor], items_); }

  /// Goes on until each actor has made `goal(actor)` firings. Throws Error if they cannot.
  template <class Goal>
  void reach(Goal goal) {
    const auto is_short = [&](ActorId actor) { return firings_of(actor) < goal(actor); };
    while (std::ranges::any_of(ids_in(loop_), is_short)) {
      bool has_moved = false;
      for (const ActorId actor : ids_in(loop_)) {
        has_moved = supply(network_.actors[actor], items_) || has_moved;
      }
      if (!has_moved) {
        refuse();
      }
    }
  }

 private:
  [[noreturn]] void refuse() const {
    const TapeId returning = network_.actors[loop_.first].inputs.back().tape;
    throw Error(fmt::format(
        "a feedback loop is starved: {} runs dry after {} items; give it more initial tokens",
        name_edge(network_, returning, loop_.first), items_[returning]));
  }

  const Network& network_;
  ActorRange loop_;
  TapeCounts items_;
};

/// Once every actor is past its start, the loop behaves the same an iteration later. So if it can
/// make one more iteration then, it can make any number.
void check_loop(const Network& network, const Iteration& iteration, ActorRange loop) {
  LoopTrial trial(network, loop);
  trial.reach([&](ActorId actor) { return firings_to_start(network.actors[actor]); });

  Count rounds = iteration.periods[loop.first];
  for (const ActorId actor : ids_in(loop)) {
    rounds = std::gcd(rounds, iteration.periods[actor]);
  }
  std::vector<Count> goals;
  for (const ActorId actor : ids_in(loop)) {
    goals.push_back(trial.firings_of(actor) + (firings_in(iteration, network, actor) / rounds));
  }
  trial.reach([&](ActorId actor) { return goals[actor - loop.first]; });
}

}  // namespace

Iteration balance(const Network& network) {
  return Balancer(network).solve();
}

void check_loops(const Network& network, const Iteration& iteration) {
  for (const ActorRange loop : find_loops(network)) {
    if (!has_dynamic_rate(network, loop)) {
      check_loop(network, iteration, loop);
    }
  }
}

}  // namespace tagflow::detail::filters
