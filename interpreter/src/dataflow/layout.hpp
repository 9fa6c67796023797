#pragma once

#include <tagflow/graph/graph.hpp>
#include <tagflow/graph/placement.hpp>
#include <tagflow/graph/structure.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "dataflow/match_store.hpp"
#include "protocol/window.hpp"

namespace tagflow::detail {

/// The ranks that a run is spread over, as one of them sees them, and the limits that it keeps.
struct Cluster {
  Rank rank = 0;
  /// The workers of every rank.
  std::vector<int> workers{1};
  /// How many threads may fire instructions on this rank, standby threads included.
  int threads = 1;
  bool sequential = false;
  std::size_t window = SIZE_MAX;
  std::size_t window_bytes_a_rank = SIZE_MAX;
};

inline int own_workers(const Cluster& cluster) {
  return cluster.workers[static_cast<std::size_t>(cluster.rank)];
}

/// A valid graph laid out on a cluster: everything about a run that does not change during it.
class Layout {
 public:
  /// Throws Error if the graph is invalid or cannot be placed.
  Layout(Graph graph, Cluster cluster);

  const Graph& graph() const noexcept { return graph_; }
  const Cluster& cluster() const noexcept { return cluster_; }
  const Placement& placement() const noexcept { return placement_; }
  const NodeLinks& links(NodeId node) const { return structure_[node]; }

  Rank rank() const noexcept { return cluster_.rank; }
  int ranks() const noexcept { return static_cast<int>(cluster_.workers.size()); }
  int sinks() const;

  /// Where `node` fires for an age with this home. A serial node's rank is the same for any home.
  Rank rank_of(NodeId node, Rank home = 0) const { return placement_.ranks[node].value_or(home); }

  /// The serial nodes that this rank owns.
  const std::vector<NodeId>& own_serials() const noexcept { return own_serials_; }

  /// Whether the node's output leaves the age's home, and so returns a credit.
  bool is_exit(NodeId node) const;

  /// No stream has more ages in flight, so an age modulo this names a row that is free.
  std::size_t most_ages() const noexcept { return most_ages_; }

  /// For a node with several inputs.
  const Join& join(NodeId node) const { return joins_[node]; }
  RowShape joins_inside(NodeId scatter) const { return scatter_rows_[scatter]; }
  RowShape joins_of_ages() const noexcept { return age_row_; }

  WindowShape window_shape(NodeId source) const;

 private:
  Graph graph_;
  Cluster cluster_;
  Structure structure_;
  Placement placement_;
  std::size_t most_ages_;
  std::vector<NodeId> own_serials_;
  std::vector<Join> joins_;
  std::vector<RowShape> scatter_rows_;
  RowShape age_row_;
};

}  // namespace tagflow::detail
