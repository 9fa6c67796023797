#include <tagflow/graph/loan_ends.hpp>

#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <ranges>

namespace tagflow::detail {
namespace {

/// The one output at which the work that `node` begins has come together again, if there is one.
std::optional<Outlet> end_of_unit(const Node& node, NodeId id, const NodeLinks& links) {
  if (node.kind == NodeKind::scatter || node.kind == NodeKind::choice) {
    return Outlet{links.partner};
  }
  const bool is_plain = node.kind == NodeKind::apply && node.outputs.size() == 1;
  return is_plain ? std::optional(Outlet{id}) : std::nullopt;
}

/// The node that alone follows from `outlet`, on the same rank.
std::optional<NodeId> sole_successor(const Graph& graph, const Structure& structure,
                                     const Placement& placement, Outlet outlet) {
  const std::vector<Port>& consumers = structure.nodes[outlet.node].consumers[outlet.output];
  const NodeId next = consumers.front().node;
  const bool is_chain = consumers.size() == 1 && graph[next].inputs.size() == 1;
  // A merge that a recursion returns through is a fork as well.
  const bool forks = structure.nodes[outlet.node].caller != no_node;
  const bool stays = placement.ranks[next] == placement.ranks[outlet.node];
  return is_chain && !forks && stays ? std::optional(next) : std::nullopt;
}

}  // namespace

std::vector<std::optional<Outlet>> find_loan_ends(const Graph& graph, const Structure& structure,
                                                  const Placement& placement) {
  std::vector<std::optional<Outlet>> ends(graph.size());
  for (const NodeId id : structure.order | std::views::reverse) {
    const std::optional<Outlet> end = end_of_unit(graph[id], id, structure.nodes[id]);
    if (!end || placement.pinned[id]) {
      continue;
    }
    const std::optional<NodeId> next = sole_successor(graph, structure, placement, *end);
    if (next && ends[*next]) {
      ends[id] = ends[*next];
    } else if (is_sendable(graph.type_of(*end))) {
      ends[id] = end;
    }
  }
  const auto can_cross = [](const Input& input) { return is_sendable(*input.type); };
  for (const NodeId id : graph.ids()) {
    if (!std::ranges::all_of(graph[id].inputs, can_cross)) {
      ends[id].reset();
    }
  }
  return ends;
}

}  // namespace tagflow::detail
