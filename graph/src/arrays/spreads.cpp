#include "arrays/spreads.hpp"

#include <tagflow/graph/shapes.hpp>

#include <algorithm>

namespace tagflow::detail {
namespace {

/// By NodeId: whether it lies in a cycle of its system, or after one.
std::vector<bool> find_recurrent(const Graph& graph, const Structure& structure) {
  std::vector<bool> is_recurrent(graph.size());
  for (const NodeId node : graph.ids()) {
    if (graph[node].kind != NodeKind::array) {
      continue;
    }
    const std::vector<bool> is_reached = nodes_reached(structure, node);
    for (NodeId other = 0; is_reached[node] && other < graph.size(); ++other) {
      if (is_reached[other] && graph[other].system == graph[node].system) {
        is_recurrent[other] = true;
      }
    }
  }
  return is_recurrent;
}

}  // namespace

std::vector<Spread> choose_spreads(const Graph& graph, const Structure& structure,
                                   const std::vector<bool>& pinned) {
  std::vector spreads(graph.size(), Spread::none);
  const std::vector<bool> is_recurrent = find_recurrent(graph, structure);
  for (const NodeId node : graph.ids()) {
    const SweepShape* sweep = graph[node].sweep.get();
    if (sweep == nullptr || pinned[node] || takes_turns(*sweep)) {
      continue;
    }
    if (sweep->is_aged[0] && !is_recurrent[node]) {
      spreads[node] = Spread::by_age;
    } else if (sweep->indices > 0) {
      spreads[node] = Spread::by_index;
    }
  }
  return spreads;
}

}  // namespace tagflow::detail
