#include "filters/compiling/teleports.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <iterator>
#include <string_view>
#include <utility>

namespace tagflow::detail::filters {
namespace {

using Side = std::vector<Connection> Actor::*;

/// By actor, whether it is reached from `start`, going in at one side of each and out at the other.
std::vector<bool> reached_from(const Network& network, ActorId start, Side entry, Side exit) {
  std::vector<bool> actors(network.actors.size());
  std::vector<bool> tapes(network.tapes.size());
  const auto leave = [&](ActorId actor) {
    for (const Connection& connection : network.actors[actor].*exit) {
      tapes[connection.tape] = true;
    }
  };
  const auto is_reached = [&](const Connection& connection) -> bool {
    return tapes[connection.tape];
  };
  leave(start);
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const ActorId actor : actor_ids(network)) {
      if (!actors[actor] && std::ranges::any_of(network.actors[actor].*entry, is_reached)) {
        actors[actor] = true;
        has_grown = true;
        leave(actor);
      }
    }
  }
  return actors;
}

std::vector<bool> downstream_of(const Network& network, ActorId actor) {
  return reached_from(network, actor, &Actor::inputs, &Actor::outputs);
}

std::vector<bool> upstream_of(const Network& network, ActorId actor) {
  return reached_from(network, actor, &Actor::outputs, &Actor::inputs);
}

/// Without going round a loop.
bool leads_straight(const Network& network, ActorId first, ActorId last) {
  std::vector<bool> tapes(network.tapes.size());
  const auto is_reached = [&](const Connection& input) -> bool { return tapes[input.tape]; };
  for (const ActorId id : ids_in({first, last - 1})) {
    const Actor& actor = network.actors[id];
    for (const Connection& output : actor.outputs) {
      tapes[output.tape] = id == first || std::ranges::any_of(actor.inputs, is_reached);
    }
  }
  return std::ranges::any_of(network.actors[last].inputs, is_reached);
}

[[noreturn]] void refuse(const Network& network, const Teleport& teleport,
                         std::string_view reason) {
  throw Error(fmt::format(R"(messages to "{}" cannot go from "{}" to "{}": {})", *teleport.portal,
                          network.actors[teleport.sender].name,
                          network.actors[teleport.receiver].name, reason));
}

void find_way(const Network& network, Teleport& teleport) {
  const ActorId sender = teleport.sender;
  const ActorId receiver = teleport.receiver;
  const bool is_before = upstream_of(network, sender)[receiver];
  const bool is_after = downstream_of(network, sender)[receiver];
  // Within a feedback loop each is upstream of the other, and their order from its joiner counts.
  const bool has_order = is_before != is_after ||
                         (sender != receiver && leads_straight(network, std::min(sender, receiver),
                                                               std::max(sender, receiver)));
  if (!has_order) {
    refuse(network, teleport, "neither is upstream of the other");
  }
  teleport.goes_upstream = is_before && (!is_after || receiver < sender);

  const ActorId upper = teleport.goes_upstream ? receiver : sender;
  const ActorId lower = teleport.goes_upstream ? sender : receiver;
  const std::vector<bool> is_below = downstream_of(network, upper);
  const std::vector<bool> is_above = upstream_of(network, lower);
  for (const ActorId actor : actor_ids(network)) {
    if (is_below[actor] && is_above[actor] && actor != sender) {
      teleport.between.push_back(actor);
    }
  }
}

void check_rates(const Network& network, const Teleport& teleport) {
  const auto check = [&](ActorId actor, bool is_unknown) {
    if (is_unknown) {
      refuse(network, teleport,
             fmt::format("\"{}\" has a dynamic rate on their way", network.actors[actor].name));
    }
  };
  const Actor& sender = network.actors[teleport.sender];
  const Actor& receiver = network.actors[teleport.receiver];
  if (teleport.goes_upstream) {
    check(teleport.sender, is_dynamic(sender.inputs.front().flow));
    check(teleport.receiver, is_dynamic(receiver.outputs.front().flow));
  } else {
    // Where the firing that sends begins to push is known in any case.
    check(teleport.sender, teleport.latency > 0 && is_dynamic(sender.outputs.front().flow));
    check(teleport.receiver, is_dynamic(receiver.inputs.front().flow));
  }
  for (const ActorId actor : teleport.between) {
    check(actor, is_dynamic(network.actors[actor]));
  }
}

/// Their ways are not known yet.
std::vector<Teleport> teleports_of(const Network& network, ActorId sender, const Sending& sending) {
  std::vector<Teleport> teleports;
  for (const ActorId receiver : actor_ids(network)) {
    const FilterCode* code = network.actors[receiver].code.get();
    for (std::size_t handler = 0; code != nullptr && handler < code->handlers.size(); ++handler) {
      if (code->handlers[handler].portal == sending.portal) {
        teleports.push_back(
            {sending.portal, sender, receiver, handler, static_cast<Count>(sending.latency)});
      }
    }
  }
  if (teleports.empty()) {
    throw Error(
        fmt::format(R"(filter "{}" sends to "{}", but no filter of its graph listens there)",
                    network.actors[sender].name, *sending.portal));
  }
  return teleports;
}

std::vector<Teleport> all_pairs(const Network& network) {
  std::vector<Teleport> pairs;
  for (const ActorId sender : actor_ids(network)) {
    if (const FilterCode* code = network.actors[sender].code.get()) {
      for (const Sending& sending : code->sendings) {
        std::ranges::move(teleports_of(network, sender, sending), std::back_inserter(pairs));
      }
    }
  }
  return pairs;
}

}  // namespace

std::vector<ActorRange> find_teleport_ranges(const Network& network) {
  std::vector<ActorRange> ranges;
  for (const Teleport& pair : all_pairs(network)) {
    ranges.push_back({std::min(pair.sender, pair.receiver), std::max(pair.sender, pair.receiver)});
  }
  return ranges;
}

std::vector<Teleport> find_teleports(const Network& network) {
  std::vector<Teleport> teleports = all_pairs(network);
  for (Teleport& teleport : teleports) {
    find_way(network, teleport);
    check_rates(network, teleport);
  }
  return teleports;
}

}  // namespace tagflow::detail::filters
