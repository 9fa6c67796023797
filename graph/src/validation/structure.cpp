#include <tagflow/graph/structure.hpp>

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <algorithm>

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
  Structure structure{.nodes = std::vector<NodeLinks>(graph.size()), .streams = {}, .order = {}};
  link_edges(graph, structure);
  link_scopes(graph, structure);
  link_streams(graph, structure);
  return structure;
}

std::vector<NodeId> sinks_reached(const Graph& graph, const Structure& structure, NodeId node) {
  std::vector<bool> is_reached(graph.size());
  const auto comes_from_node = [&](const Input& input) -> bool {
    return is_reached[input.producer.node];
  };
  std::vector<NodeId> sinks;
  for (const NodeId next : structure.order) {
    is_reached[next] = next == node || std::ranges::any_of(graph[next].inputs, comes_from_node);
    if (is_reached[next] && is_sink(graph[next])) {
      sinks.push_back(next);
    }
  }
  return sinks;
}

}  // namespace tagflow::detail
