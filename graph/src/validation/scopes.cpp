// Scatters and choices must nest like brackets, and no edge may cross one. That is why a join is
// sure to get all its inputs or none, and why a context is empty once its gather has its parts.

#include <algorithm>

#include "validation/passes.hpp"

namespace tagflow::detail {
namespace {

class ScopeLinker {
 public:
  ScopeLinker(const Graph& graph, Structure& structure) : graph_(graph), links_(structure.nodes) {}

  void link(NodeId id) {
    const Node& node = graph_[id];
    links_[id].first_reached = id;
    if (is_source(node) || is_in_system(node)) {
      return;
    }
    links_[id].scope = scope_of(node.inputs.front().producer);
    if (node.kind == NodeKind::merge) {
      close_choice(id);
      return;
    }
    check_inputs_match(id);
    if (node.kind == NodeKind::serial && links_[id].scope) {
      refuse(node, "is serial, but lies inside a context or a choice");
    } else if (node.kind == NodeKind::gather) {
      close(id, opener(links_[id].scope, NodeKind::scatter), "gathers parts that no scatter made");
    } else if (node.kind == NodeKind::retag || node.kind == NodeKind::recursion) {
      find_choice(id);
    }
  }

  /// Call it when all nodes have been linked, and on each after its producers.
  void link_cycle(NodeId id) {
    NodeLinks& links = links_[id];
    if (graph_[id].kind == NodeKind::recursion) {
      links_[links_[links.partner].partner].caller = id;
      links_[links.scope.value_or(Outlet()).node].first_reached = links.partner;
    }
    if (graph_[id].kind == NodeKind::retag) {
      for (NodeId inside = links.partner; inside < id; ++inside) {
        links_[inside].first_reached = std::min(links_[inside].first_reached, links.partner);
      }
    }
  }

 private:
  std::optional<Outlet> scope_of(Outlet outlet) const {
    const NodeKind kind = graph_[outlet.node].kind;
    if (kind == NodeKind::scatter || kind == NodeKind::choice) {
      return outlet;
    }
    const bool closes = kind == NodeKind::gather || kind == NodeKind::merge;
    return links_[closes ? links_[outlet.node].partner : outlet.node].scope;
  }

  NodeId opener(const std::optional<Outlet>& scope, NodeKind kind) const {
    return scope && graph_[scope->node].kind == kind ? scope->node : no_node;
  }

  void check_inputs_match(NodeId id) const {
    for (const Input& input : graph_[id].inputs) {
      if (!input.lags && scope_of(input.producer) != links_[id].scope) {
        refuse(graph_[id], "joins inputs from different contexts, whose tags never match");
      }
    }
  }

  void close(NodeId closer, NodeId opened_by, std::string_view if_unopened) {
    if (opened_by == no_node) {
      refuse(graph_[closer], if_unopened);
    }
    if (links_[opened_by].partner != no_node) {
      refuse(graph_[opened_by], "is closed by two nodes, and needs exactly one");
    }
    links_[opened_by].partner = closer;
    links_[closer].partner = opened_by;
  }

  void close_choice(NodeId merge) {
    const std::vector<Input>& inputs = graph_[merge].inputs;
    const NodeId choice = opener(links_[merge].scope, NodeKind::choice);
    const bool has_both_sides = inputs.size() == 2 &&
                                scope_of(inputs[0].producer) == Outlet{choice, 0} &&
                                scope_of(inputs[1].producer) == Outlet{choice, 1};
    close(merge, has_both_sides ? choice : no_node, "must merge the two sides of one choice");
  }

  /// A retag lies right under its choice, and a recursion under a scatter that does.
  void find_choice(NodeId id) {
    std::optional<Outlet> scope = links_[id].scope;
    if (graph_[id].kind == NodeKind::recursion) {
      const NodeId scatter = opener(scope, NodeKind::scatter);
      scope = scatter == no_node ? std::nullopt : links_[scatter].scope;
    }
    links_[id].partner = opener(scope, NodeKind::choice);
    if (links_[id].partner == no_node) {
      refuse(graph_[id], "has no choice to go back to, so its cycle would never end");
    }
  }

  const Graph& graph_;
  std::vector<NodeLinks>& links_;
};

}  // namespace

void link_scopes(const Graph& graph, Structure& structure) {
  // Every path ends at a sink, which is refused inside a scope. So each opener does get closed.
  ScopeLinker linker(graph, structure);
  for (const NodeId node : structure.order) {
    linker.link(node);
  }
  for (const NodeId node : structure.order) {
    linker.link_cycle(node);
  }
}

}  // namespace tagflow::detail
