#include "checkpoints/resumption.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

namespace tagflow::detail {

Resumption::Resumption(const Graph& graph, const Structure& structure, const Roster& roster,
                       const Snapshots& snapshots)
    : snapshots_(snapshots.empty() ? nullptr : &snapshots) {
  for (const StreamLinks& stream : structure.streams) {
    const Snapshot* head = snapshot_of(keeper_of(graph, stream.head));
    first_ages_.push_back(head != nullptr ? head->output_age : 0);
  }
  first_needed_.resize(graph.size(), std::numeric_limits<Age>::max());
  for (const auto& [node, entry] : roster.entries()) {
    const Snapshot* snapshot = snapshot_of(node);
    first_needed_[node] = snapshot != nullptr ? snapshot->input_age : 0;
  }
  for (const NodeId node : structure.order | std::views::reverse) {
    if (roster.has(keeper_of(graph, node))) {
      continue;
    }
    for (const Port& port : structure.nodes[node].consumers | std::views::join) {
      const NodeId consumer = keeper_of(graph, port.node);
      const Snapshot* snapshot = snapshot_of(consumer);
      if (snapshot == nullptr || !snapshot->has_ended) {
        first_needed_[node] = std::min(first_needed_[node], first_needed_[consumer]);
      }
    }
  }
}

const Snapshot* Resumption::snapshot_of(NodeId node) const {
  return !is_fresh() && snapshots_->contains(node) ? &snapshots_->at(node) : nullptr;
}

}  // namespace tagflow::detail
