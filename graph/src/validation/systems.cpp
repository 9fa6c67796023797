#include <tagflow/graph/shapes.hpp>

#include <algorithm>
#include <utility>

#include "validation/passes.hpp"

namespace tagflow::detail {
namespace {

void set_once(NodeId& role, NodeId id, const Node& node, std::string_view problem) {
  if (std::exchange(role, id) != no_node) {
    refuse(node, problem);
  }
}

void link_sweep(const Node& node, NodeId id, SystemLinks& system) {
  check(*node.sweep);
  if (node.sweep->takes_items) {
    set_once(system.inlet, id, node, "takes a stream's items, and only one kernel can");
  }
  if (system.inlet == system.first) {
    refuse(node, "takes a stream's items, but has no field to store them to");
  }
  if (node.sweep->gives_items) {
    set_once(system.outlet, id, node, "gives a stream's items, and only one kernel can");
  }
}

}  // namespace

void link_systems(const Graph& graph, Structure& structure) {
  for (const NodeId id : graph.ids()) {
    const Node& node = graph[id];
    if (node.system == id) {
      structure.systems.push_back({.first = id});
    }
    if (is_in_system(node)) {
      structure.systems.back().end = id + 1;
    }
    if (node.kind == NodeKind::sweep) {
      link_sweep(node, id, structure.systems.back());
    }
  }
}

const SystemLinks& system_at(const Structure& structure, NodeId first) {
  return *std::ranges::lower_bound(structure.systems, first, {}, &SystemLinks::first);
}

}  // namespace tagflow::detail
