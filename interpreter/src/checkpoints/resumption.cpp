#include "checkpoints/resumption.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

namespace tagflow::detail {
namespace {

Age age_in(const Snapshot* snapshot, Age Snapshot::* age) {
  return snapshot != nullptr ? snapshot->*age : 0;
}

}  // namespace

Resumption::Resumption(const Graph& graph, const Structure& structure, const Roster& roster,
                       const Snapshots& snapshots)
    : snapshots_(snapshots.empty() ? nullptr : &snapshots) {
  for (const StreamLinks& stream : structure.streams) {
    first_ages_.push_back(
        age_in(snapshot_of(keeper_of(graph, stream.head)), &Snapshot::output_age));
  }
  first_needed_.resize(graph.size(), std::numeric_limits<Age>::max());
  for (const auto& [node, entry] : roster.entries()) {
    first_needed_[node] = age_in(snapshot_of(node), &Snapshot::input_age);
  }
  const auto has_ended = [this](NodeId node) {
    return snapshot_of(node) != nullptr && snapshot_of(node)->has_ended;
  };
  for (const NodeId node : structure.order | std::views::reverse) {
    if (roster.has(keeper_of(graph, node))) {
      continue;
    }
    for (const Port& port : structure.nodes[node].consumers | std::views::join) {
      const NodeId consumer = keeper_of(graph, port.node);
      if (!has_ended(consumer)) {
        first_needed_[node] = std::min(first_needed_[node], first_needed_[consumer]);
      }
    }
  }
}

const Snapshot* Resumption::snapshot_of(NodeId node) const {
  return !is_fresh() && snapshots_->contains(node) ? &snapshots_->at(node) : nullptr;
}

}  // namespace tagflow::detail
