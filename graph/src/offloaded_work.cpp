#include "offloaded_work.hpp"

#include <ranges>

namespace tagflow::detail {
namespace {

void mark_around(NodeId offloader, const Graph& graph, const Structure& structure,
                 const Placement& placement, std::vector<OffloadedWork>& work) {
  const std::vector<bool> is_reached = nodes_reached(structure, offloader);
  for (const NodeId node : graph.ids()) {
    const bool is_together = placement.groups[node] == placement.groups[offloader];
    const bool opens_unit =
        graph[node].kind == NodeKind::scatter || graph[node].kind == NodeKind::choice;
    // The edges do not show that a loop or a recursion comes round again.
    const bool repeats = is_together && structure.nodes[node].first_reached != node;
    work[node].lies_before = work[node].lies_before || is_reached[node] || repeats;
    work[node].lies_within =
        work[node].lies_within || node == offloader || (is_together && opens_unit);
  }
}

}  // namespace

std::vector<OffloadedWork> find_offloaded_work(const Graph& graph, const Structure& structure,
                                               const Placement& placement) {
  std::vector<OffloadedWork> work(graph.size());
  for (const NodeId node : graph.ids()) {
    if (graph[node].offloads) {
      mark_around(node, graph, structure, placement, work);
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
