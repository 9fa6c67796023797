#include "dataflow/firing/shortcuts.hpp"

#include <algorithm>

namespace tagflow::detail {
namespace {

bool is_walkable(const Node& node) {
  const bool gives_one_token = node.kind == NodeKind::choice || node.outputs.size() == 1;
  return node.kernel && node.kind != NodeKind::serial && !is_in_system(node) && !node.exclusive &&
         !node.offloads && !node.folds && !node.budget && node.inputs.size() == 1 &&
         gives_one_token;
}

NodeId sole_consumer(const Layout& layout, Outlet outlet) {
  const std::vector<Port>& consumers = layout.consumers(outlet);
  return consumers.size() == 1 ? consumers.front().node : no_node;
}

/// Stops at a merge that a recursion returns through.
Outlet past_merges(const Layout& layout, Outlet outlet) {
  while (layout.links(outlet.node).caller == no_node) {
    const NodeId next = sole_consumer(layout, outlet);
    if (next == no_node || layout.graph()[next].kind != NodeKind::merge) {
      break;
    }
    outlet = {next};
  }
  return outlet;
}

Shortcuts::Hop find_hop(const Layout& layout, Outlet outlet) {
  const NodeId consumer = sole_consumer(layout, outlet);
  if (consumer == no_node) {
    return {};
  }
  const NodeKind kind = layout.graph()[consumer].kind;
  const bool goes_back = kind == NodeKind::retag || kind == NodeKind::recursion;
  const NodeId node = goes_back ? layout.plan(consumer).partner : consumer;
  if (!is_walkable(layout.graph()[node])) {
    return {};
  }
  return {
      .node = node, .action = layout.plan(node).action, .starts_round = kind == NodeKind::retag};
}

}  // namespace

Shortcuts::Shortcuts(const Layout& layout) : forks_(layout.graph().size()) {
  for (const NodeId node : layout.graph().ids()) {
    const std::uint32_t outputs = std::min(layout.plan(node).outputs, 2U);
    for (Outlet outlet{node}; outlet.output < outputs; ++outlet.output) {
      forks_[node][outlet.output] = find_fork(layout, outlet);
    }
  }
}

Shortcuts::Fork Shortcuts::find_fork(const Layout& layout, Outlet outlet) {
  const Outlet last = past_merges(layout, outlet);
  Fork fork{.usual = find_hop(layout, last)};
  if (const NodeId caller = layout.links(last.node).caller; caller != no_node) {
    fork.recursive_scatter = layout.links(caller).scope.value_or(Outlet()).node;
    fork.returning = find_hop(layout, {caller});
  }
  return fork;
}

}  // namespace tagflow::detail
