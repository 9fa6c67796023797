#include <tagflow/graph/structure.hpp>

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <ranges>

#include "validation/passes.hpp"

namespace tagflow::detail {

void refuse(const Node& node, std::string_view problem) {
  throw Error(fmt::format("node \"{}\" {}", node.name, problem),
              {.node = node.name, .reason = std::string(problem)});
}

Structure validate(const Graph& graph) {
  if (graph.size() == 0) {
    throw Error("the program has no nodes, so nothing can fire first");
  }
  Structure structure;
  structure.nodes.resize(graph.size());
  link_systems(graph, structure);
  link_edges(graph, structure);
  link_scopes(graph, structure);
  link_streams(graph, structure);
  link_timing(graph, structure);
  return structure;
}

std::vector<bool> nodes_reached(const Structure& structure, NodeId node) {
  std::vector<bool> is_reached(structure.nodes.size());
  for (std::vector<NodeId> unvisited{node}; !unvisited.empty();) {
    const NodeLinks& links = structure.nodes[unvisited.back()];
    unvisited.pop_back();
    for (const Port& port : links.consumers | std::views::join) {
      if (!is_reached[port.node]) {
        is_reached[port.node] = true;
        unvisited.push_back(port.node);
      }
    }
  }
  return is_reached;
}

std::vector<NodeId> sinks_reached(const Graph& graph, const Structure& structure, NodeId node) {
  // A system is reached as a whole, and its first node stands for it.
  std::vector<bool> is_reached(graph.size());
  const auto unit_of = [&graph](NodeId part) { return std::min(part, graph[part].system); };
  const auto comes_from_node = [&](const Input& input) -> bool {
    return is_reached[unit_of(input.producer.node)];
  };
  std::vector<NodeId> sinks;
  for (const NodeId next : structure.order) {
    const NodeId unit = unit_of(next);
    if (is_reached[unit] ||
        (next != node && std::ranges::none_of(graph[next].inputs, comes_from_node))) {
      continue;
    }
    is_reached[unit] = true;
    if (is_sink(graph[unit]) || is_in_system(graph[unit])) {
      sinks.push_back(unit);
    }
  }
  return sinks;
}

}  // namespace tagflow::detail
