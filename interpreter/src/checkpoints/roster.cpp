#include "checkpoints/roster.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/shapes.hpp>
#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <span>
#include <string>

namespace tagflow::detail {
namespace {

[[noreturn]] void refuse_to_save(const Node& node, const std::string& reason) {
  throw Error(fmt::format("node \"{}\" cannot be saved in a checkpoint: {}", node.name, reason),
              {.node = node.name, .reason = reason});
}

bool lags(const Node& node) {
  return std::ranges::any_of(node.inputs, &Input::lags);
}

bool fires_in_order(const Node& node) {
  return node.kind == NodeKind::serial || (node.sweep && node.sweep->ordering != Ordering::none);
}

bool has_unknown_state(const Node& node) {
  if (!fires_in_order(node)) {
    return false;
  }
  // A source with no members has its position elsewhere.
  const Persistence persistence = node.kernel->persistence();
  return persistence == Persistence::unknown ||
         (persistence == Persistence::empty && is_source(node));
}

void refuse_unknown_state(const Graph& graph) {
  std::vector<std::string> names;
  for (const NodeId node : graph.ids()) {
    if (has_unknown_state(graph[node])) {
      names.push_back(graph[node].name);
    }
  }
  if (!names.empty()) {
    const std::string message = fmt::format(
        "the state of \"{}\" cannot be saved in a checkpoint; a serial function needs the members "
        "checkpoint() and resume() with a sendable state, or stateless() around it if it has none",
        fmt::join(names, "\", \""));
    throw Error(message, {.node = names.front(), .reason = message});
  }
}

void refuse_what_cannot_resume(const Node& node) {
  if (node.live || node.hosted) {
    refuse_to_save(node, node.live ? "a live stream cannot be resumed"
                                   : "a module's items are its host program's");
  }
  for (const Input& input : node.inputs) {
    if (input.lags && !is_sendable(*input.type)) {
      refuse_to_save(node, fmt::format("its state, {}, is not sendable", name_of(*input.type)));
    }
  }
}

bool has_snapshots(const Node& node, NodeId id) {
  if (node.kind != NodeKind::serial) {
    return node.system == id;
  }
  return is_head(node) || is_sink(node) || lags(node) ||
         node.kernel->persistence() == Persistence::saved;
}

/// The inputs through which streams come to a serial node or a system.
std::vector<Input> outer_inputs(const Graph& graph, NodeId keeper) {
  if (!is_in_system(graph[keeper])) {
    return graph[keeper].inputs;
  }
  for (NodeId node = keeper; node < graph.size() && graph[node].system == keeper; ++node) {
    if (graph[node].sweep && graph[node].sweep->takes_items) {
      return {graph[node].inputs.front()};
    }
  }
  return {};
}

bool goes_by_timing(const Node& head) {
  return head.pools || head.numbering == Numbering::by_arrival;
}

/// By stream, the head that is the cause if its ages depend on timing.
std::vector<NodeId> find_timed_heads(const Graph& graph, const Structure& structure) {
  std::vector<NodeId> causes;
  for (const StreamLinks& stream : structure.streams) {
    const Node& head = graph[stream.head];
    NodeId cause = goes_by_timing(head) ? stream.head : no_node;
    if (cause == no_node && head.numbering == Numbering::expanded) {
      const NodeId earlier = causes[structure.nodes[stream.head].input_stream];
      // What has been pooled comes apart again in the order that it had.
      cause = earlier == no_node || graph[earlier].pools ? no_node : earlier;
    }
    causes.push_back(cause);
  }
  return causes;
}

}  // namespace

Roster::Roster(const Graph& graph, const Structure& structure) {
  for (const NodeId node : graph.ids()) {
    refuse_what_cannot_resume(graph[node]);
    if (has_snapshots(graph[node], node)) {
      entries_[node].party = node;
    }
  }
  refuse_unknown_state(graph);
  for (const auto& [node, entry] : entries_) {
    add_producers(graph, node);
  }
  add_followers(graph, structure);
  join_cycles(graph, structure);
  form_parties();
}

void Roster::add_producers(const Graph& graph, NodeId node) {
  std::set<NodeId> visited;
  for (std::vector<Input> inputs = outer_inputs(graph, node); !inputs.empty();) {
    const NodeId producer = keeper_of(graph, inputs.back().producer.node);
    inputs.pop_back();
    if (has(producer)) {
      entries_[node].producers.insert(producer);
    } else if (visited.insert(producer).second) {
      std::ranges::copy(graph[producer].inputs, std::back_inserter(inputs));
    }
  }
}

void Roster::add_followers(const Graph& graph, const Structure& structure) {
  const std::vector<NodeId> causes = find_timed_heads(graph, structure);
  for (const auto& [id, entry] : entries_) {
    const Node& node = graph[id];
    for (const Input& input : outer_inputs(graph, id)) {
      const StreamId stream = structure.nodes[input.producer.node].output_stream;
      if (causes[stream] == no_node || input.lags) {
        continue;
      }
      if (is_in_system(node) || goes_by_timing(node) || node.numbering == Numbering::zipped) {
        refuse_to_save(node,
                       "it takes the items of an unordered farm, whose order would differ "
                       "after a restart; use farm");
      }
      entries_.at(structure.streams[stream].head).followers.push_back(id);
      join(causes[stream], id);
    }
  }
}

void Roster::join_cycles(const Graph& graph, const Structure& structure) {
  for (const auto& [memory, entry] : entries_) {
    if (!lags(graph[memory])) {
      continue;
    }
    const std::vector<bool> is_reached = nodes_reached(structure, memory);
    for (const auto& [node, other] : entries_) {
      if (is_reached[node] && nodes_reached(structure, node)[memory]) {
        join(memory, node);
      }
    }
  }
}

void Roster::join(NodeId one, NodeId other) {
  const std::size_t kept = entries_[one].party;
  const std::size_t dissolved = entries_[other].party;
  for (auto& [node, entry] : entries_) {
    entry.party = entry.party == dissolved ? kept : entry.party;
  }
}

void Roster::form_parties() {
  std::map<std::size_t, std::size_t> numbers;
  std::set<NodeId> followers;
  for (auto& [node, entry] : entries_) {
    entry.party = numbers.try_emplace(entry.party, numbers.size()).first->second;
    followers.insert(entry.followers.begin(), entry.followers.end());
  }
  parties_.resize(numbers.size());
  for (const auto& [node, entry] : entries_) {
    Party& party = parties_[entry.party];
    party.members.push_back(node);
    if (!followers.contains(node)) {
      party.leaders.push_back(node);
    }
    for (const NodeId producer : entry.producers) {
      if (entries_.at(producer).party != entry.party) {
        party.producers.insert(producer);
      }
    }
  }
}

namespace {

void gather_party(std::span<const NodeId> members, Graph& graph) {
  const auto is_held = [&](NodeId node) { return graph[node].pin || is_sink(graph[node]); };
  const auto first_held = std::ranges::find_if(members, is_held);
  const Place place = first_held == members.end() ? 0 : graph[*first_held].pin.value_or(0);
  for (const NodeId node : members) {
    if (is_held(node) && graph[node].pin.value_or(0) != place) {
      refuse_to_save(graph[node], fmt::format("it must be saved together with \"{}\", and so needs "
                                              "the same pin",
                                              graph[*first_held].name));
    }
    graph.pin(node, place);
  }
}

}  // namespace

void gather_parties(const Roster& roster, Graph& graph) {
  for (const Roster::Party& party : roster.parties()) {
    if (party.members.size() > 1) {
      gather_party(party.members, graph);
    }
  }
  for (const NodeId id : graph.ids()) {
    const Node& node = graph[id];
    const bool has_state = node.sweep && (node.sweep->takes_items || node.sweep->gives_items ||
                                          node.kernel->persistence() == Persistence::saved);
    if (has_state && node.pin.value_or(0) != Place(0)) {
      refuse_to_save(node, "a kernel on fields that holds state must stay on rank 0 for that");
    }
  }
}

}  // namespace tagflow::detail
