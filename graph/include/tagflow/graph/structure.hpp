#pragma once

#include <tagflow/graph/graph.hpp>

#include <optional>
#include <vector>

namespace tagflow::detail {

/// How one node of a valid graph relates to the others.
struct NodeLinks {
  std::vector<Port> consumers;
  /// The source whose ages this node's tokens carry.
  NodeId source = 0;
  /// The scatter whose context its inputs lie in; none at the level of whole ages.
  std::optional<NodeId> scope;
  /// For a scatter, the gather that closes its context.
  NodeId gather = 0;
  /// The serial nodes that feed this one with no serial node in between.
  std::vector<NodeId> previous_serials;
  /// For a serial node, the reverse: where its end token goes.
  std::vector<NodeId> next_serials;
};

/// The links of every node, by NodeId.
using Structure = std::vector<NodeLinks>;

/// Works out a graph's structure. Throws Error, naming a node, unless every token that the graph
/// makes is sure to reach a sink.
Structure validate(const Graph& graph);

}  // namespace tagflow::detail
