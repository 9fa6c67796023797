#pragma once

#include <tagflow/graph/structure.hpp>

#include <vector>

#include "checkpoints/roster.hpp"
#include "checkpoints/saved_run.hpp"

namespace tagflow::detail {

/// Where the streams and nodes of a run take up their work. In a fresh run, all is at age 0.
class Resumption {
 public:
  Resumption() = default;
  /// `snapshots` must outlive it.
  Resumption(const Graph& graph, const Structure& structure, const Roster& roster,
             const Snapshots& snapshots);

  bool is_fresh() const noexcept { return snapshots_ == nullptr; }

  Age first_age(StreamId stream) const { return is_fresh() ? 0 : first_ages_[stream]; }
  /// The node's earlier items were dealt with before the checkpoint. For a system, ask its first.
  Age first_needed(NodeId node) const { return is_fresh() ? 0 : first_needed_[node]; }

  /// Null if it starts afresh.
  const Snapshot* snapshot_of(NodeId node) const;

 private:
  const Snapshots* snapshots_ = nullptr;
  std::vector<Age> first_ages_;
  std::vector<Age> first_needed_;
};

}  // namespace tagflow::detail
