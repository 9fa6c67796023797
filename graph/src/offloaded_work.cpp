#include "offloaded_work.hpp"

#include <algorithm>
#include <ranges>

namespace tagflow::detail {
namespace {

void mark_around(NodeId offloader, const Graph& graph, const Structure& structure,
                 std::span<const NodeId> squads, std::vector<OffloadedWork>& work) {
  // The edges do not show that a loop or a recursion comes round again.
  const NodeId restart = structure.nodes[offloader].first_reached;
  std::vector<bool> is_reached = nodes_reached(structure, restart);
  is_reached[restart] = is_reached[restart] || restart != offloader;
  for (const NodeId node : graph.ids()) {
    const bool is_together = squads[node] == squads[offloader];
    const bool opens_unit =
        graph[node].kind == NodeKind::scatter || graph[node].kind == NodeKind::choice;
    const NodeId first_reached = structure.nodes[node].first_reached;
    const bool comes_round = is_together && first_reached < std::min(node, offloader);
    OffloadedWork& found = work[node];
    found.lies_before = found.lies_before || is_reached[node];
    found.lies_within = found.lies_within || node == offloader || (is_together && opens_unit);
    found.lies_after = found.lies_after || comes_round;
  }
}

}  // namespace

std::vector<OffloadedWork> find_offloaded_work(const Graph& graph, const Structure& structure,
                                               std::span<const NodeId> squads) {
  std::vector<OffloadedWork> work(graph.size());
  for (const NodeId node : graph.ids()) {
    if (graph[node].offloads) {
      mark_around(node, graph, structure, squads, work);
    }
  }
  for (const NodeId node : structure.order | std::views::reverse) {
    for (const Input& input : graph[node].inputs) {
      bool& lies_after = work[input.producer.node].lies_after;
      lies_after = lies_after || graph[node].offloads || work[node].lies_after;
    }
  }
  return work;
}

}  // namespace tagflow::detail
