#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <vector>

#include "validation/passes.hpp"

namespace tagflow::detail {
namespace {

/// The inputs through which other streams reach the stream that `head` starts.
std::span<const Input> inputs_of_stream(const Graph& graph, const Structure& structure,
                                        NodeId head) {
  if (!is_in_system(graph[head])) {
    return graph[head].inputs;
  }
  const NodeId inlet = system_at(structure, graph[head].system).inlet;
  return inlet == no_node ? std::span<const Input>() : std::span(graph[inlet].inputs).first(1);
}

Timeliness stricter_of(const Timeliness& one, const Timeliness& other) {
  return {std::min(one.deadline, other.deadline), std::max(one.strictness, other.strictness)};
}

GroupId enter_group(const Node& head, const Group& group, std::vector<Group>& groups) {
  const auto known = std::ranges::find(groups, group.name, &Group::name);
  if (known == groups.end()) {
    groups.push_back(group);
    return static_cast<GroupId>(groups.size() - 1);
  }
  if (known->share != group.share) {
    refuse(head, fmt::format("gives group \"{}\" a share of {}, and another source gives it {}",
                             group.name, group.share, known->share));
  }
  return static_cast<GroupId>(known - groups.begin());
}

void link_stream(const Graph& graph, Structure& structure, StreamLinks& stream) {
  const Node& head = graph[stream.head];
  const std::span<const Input> inputs = inputs_of_stream(graph, structure, stream.head);
  const auto parent = [&structure](const Input& input) -> const StreamLinks& {
    return structure.streams[structure.nodes[input.producer.node].output_stream];
  };
  if (!inputs.empty()) {
    stream.group = parent(inputs.front()).group;
  } else if (head.group) {
    stream.group = enter_group(head, *head.group, structure.groups);
  }
  if (head.live) {
    stream.timeliness = {std::chrono::round<std::chrono::nanoseconds>(head.live->deadline),
                         head.live->strictness};
  }
  // An age of a system may read any number of items, and so has no one deadline.
  for (const Input& input : is_in_system(head) ? std::span<const Input>() : inputs) {
    if (const std::optional<Timeliness>& inherited = parent(input).timeliness) {
      stream.timeliness = stricter_of(*inherited, stream.timeliness.value_or(*inherited));
    }
  }
}

/// Marks all that the next state follows from, back to the node that has given the last one out.
void spare_cycle(const Graph& graph, Structure& structure, NodeId memory, NodeId last) {
  std::vector<bool> is_visited(graph.size());
  is_visited[memory] = true;
  for (std::vector<NodeId> unvisited{last}; !unvisited.empty();) {
    const NodeId node = unvisited.back();
    unvisited.pop_back();
    if (is_visited[node]) {
      continue;
    }
    is_visited[node] = true;
    structure.nodes[node].is_spared = true;
    for (const Input& input : graph[node].inputs) {
      unvisited.push_back(input.producer.node);
    }
  }
}

}  // namespace

void link_timing(const Graph& graph, Structure& structure) {
  for (StreamLinks& stream : structure.streams) {
    link_stream(graph, structure, stream);
  }
  for (const NodeId node : graph.ids()) {
    for (const Input& input : graph[node].inputs) {
      if (input.lags) {
        spare_cycle(graph, structure, node, input.producer.node);
      }
    }
  }
}

}  // namespace tagflow::detail
