#include "filters/compiling/network.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tagflow::detail::filters {

bool is_dynamic(const Actor& actor) {
  return is_dynamic(actor.inputs.front().flow) || is_dynamic(actor.outputs.front().flow);
}

bool has_dynamic_rate(const Network& network, ActorRange range) {
  return std::ranges::any_of(ids_in(range),
                             [&](ActorId actor) { return is_dynamic(network.actors[actor]); });
}

bool has_dynamic_rate(const Network& network) {
  return std::ranges::any_of(network.actors, [](const Actor& actor) { return is_dynamic(actor); });
}

Writers find_writers(const Network& network) {
  Writers writers(network.tapes.size());
  for (const ActorId actor : actor_ids(network)) {
    for (const Connection& output : network.actors[actor].outputs) {
      writers[output.tape] = actor;
    }
  }
  return writers;
}

std::vector<ActorRange> find_loops(const Network& network) {
  const Writers writers = find_writers(network);
  std::vector<ActorRange> loops;
  for (const ActorId actor : actor_ids(network)) {
    const ActorId writer = writers[network.actors[actor].inputs.back().tape].value_or(0);
    if (writer > actor) {
      loops.push_back({actor, writer});
    }
  }
  std::ranges::sort(loops, {}, &ActorRange::last);
  return loops;
}

std::string name_edge(const Network& network, TapeId tape, ActorId reader) {
  const std::optional<ActorId> writer = find_writers(network)[tape];
  return fmt::format("the edge from {} to \"{}\"",
                     writer ? '"' + network.actors[*writer].name + '"' : "the input",
                     network.actors[reader].name);
}

}  // namespace tagflow::detail::filters
