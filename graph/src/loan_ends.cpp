#include <tagflow/graph/loan_ends.hpp>

#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <ranges>

#include "barred_ranks.hpp"
#include "offloaded_work.hpp"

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

/// The node that alone follows from `outlet`, on the same rank, and can go wherever `first` can.
std::optional<NodeId> sole_successor(const Graph& graph, const Structure& structure,
                                     const Placement& placement, NodeId first, Outlet outlet) {
  const std::vector<Port>& consumers = structure.nodes[outlet.node].consumers[outlet.output];
  const NodeId next = consumers.front().node;
  const bool is_chain = consumers.size() == 1 && graph[next].inputs.size() == 1;
  // A merge that a recursion returns through is a fork as well.
  const bool forks = structure.nodes[outlet.node].caller != no_node;
  const bool stays =
      placement.ranks[next] == placement.ranks[outlet.node] &&
      barred_borrowers(graph, placement, next) == barred_borrowers(graph, placement, first);
  return is_chain && !forks && stays ? std::optional(next) : std::nullopt;
}

/// A loan that comes between two uses of a device would fetch values from it, only to send them
/// back.
bool parts_offloaded_work(const OffloadedWork& start, const OffloadedWork& end) {
  return start.lies_within ? start.lies_before || end.lies_after
                           : start.lies_before && end.lies_after;
}

}  // namespace

RankSet barred_borrowers(const Graph& graph, const Placement& placement, NodeId node) {
  return graph[node].kind == NodeKind::apply ? ranks_unfit_for(graph[node])
                                             : placement.barred[node];
}

std::vector<std::optional<Outlet>> find_loan_ends(const Graph& graph, const Structure& structure,
                                                  const Placement& placement) {
  std::vector<std::optional<Outlet>> ends(graph.size());
  std::vector<OffloadedWork> offloaded = find_offloaded_work(graph, structure, placement.squads);
  for (const NodeId id : structure.order | std::views::reverse) {
    const std::optional<Outlet> end = end_of_unit(graph[id], id, structure.nodes[id]);
    if (!end || placement.pinned[id] || graph[id].stationary) {
      continue;
    }
    const std::optional<NodeId> next = sole_successor(graph, structure, placement, id, *end);
    if (next && ends[*next]) {
      ends[id] = ends[*next];
      offloaded[id].lies_within = offloaded[id].lies_within || offloaded[*next].lies_within;
    } else if (is_sendable(graph.type_of(*end))) {
      ends[id] = end;
    }
  }
  const auto can_cross = [](const Input& input) { return is_sendable(*input.type); };
  for (const NodeId id : graph.ids()) {
    const std::optional<Outlet>& end = ends[id];
    if (end && (!std::ranges::all_of(graph[id].inputs, can_cross) ||
                parts_offloaded_work(offloaded[id], offloaded[end->node]))) {
      ends[id].reset();
    }
  }
  return ends;
}

}  // namespace tagflow::detail
