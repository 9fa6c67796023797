#include "checkpoints/resumption.hpp"

#include <algorithm>
#include <limits>

namespace tagflow::detail {

Resumption::Resumption(const Graph& graph, const Structure& structure, const Roster& roster,
                       const Snapshots& snapshots)
    : snapshots_(snapshots.empty() ? nullptr : &snapshots) {
  for (const StreamLinks& stream : structure.streams) {
    const Snapshot* head = snapshot_of(keeper_of(graph, stream.head));
    first_ages_.push_back(head != nullptr ? head->output_age : 0);
  }
  first_needed_.resize(graph.size());
  std::vector<Age> needed_in_stream(structure.streams.size(), std::numeric_limits<Age>::max());
  for (const auto& [node, entry] : roster.entries()) {
    const Snapshot* snapshot = snapshot_of(node);
    first_needed_[node] = snapshot != nullptr ? snapshot->input_age : 0;
    for (const NodeId producer : entry.producers) {
      Age& needed = needed_in_stream[structure.nodes[producer].output_stream];
      needed = std::min(needed, first_needed_[node]);
    }
  }
  for (const NodeId node : graph.ids()) {
    if (!roster.has(keeper_of(graph, node))) {
      first_needed_[node] = needed_in_stream[structure.nodes[node].input_stream];
    }
  }
}

const Snapshot* Resumption::snapshot_of(NodeId node) const {
  return !is_fresh() && snapshots_->contains(node) ? &snapshots_->at(node) : nullptr;
}

}  // namespace tagflow::detail
