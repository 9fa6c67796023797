#pragma once

#include <tagflow/graph/graph.hpp>
#include <tagflow/graph/placement.hpp>
#include <tagflow/graph/structure.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "checkpoints/resumption.hpp"
#include "checkpoints/roster.hpp"
#include "dataflow/cluster.hpp"
#include "dataflow/matching/fold.hpp"
#include "dataflow/matching/match_store.hpp"
#include "dataflow/node_plan.hpp"
#include "protocol/window.hpp"

namespace tagflow::detail {

/// A valid graph laid out on a cluster: everything about a run that does not change during it.
class Layout {
 public:
  /// Throws Error if the graph is invalid, or cannot be placed or checkpointed.
  Layout(Graph graph, Cluster cluster);

  /// The same run, with the same kernels, for another rank in this process.
  Layout as_seen_by(Rank rank) const;

  const Graph& graph() const noexcept { return *graph_; }
  const Cluster& cluster() const noexcept { return cluster_; }
  const Structure& structure() const noexcept { return structure_; }
  const Placement& placement() const noexcept { return placement_; }
  std::uint64_t fingerprint() const noexcept { return fingerprint_; }

  /// Null unless the run is checkpointed.
  const Roster* roster() const noexcept { return roster_.get(); }
  const Resumption& resumption() const noexcept { return resumption_; }

  const NodePlan& plan(NodeId node) const { return plans_[node]; }
  const NodeLinks& links(NodeId node) const { return structure_.nodes[node]; }
  const std::vector<Port>& consumers(Outlet outlet) const {
    return links(outlet.node).consumers[outlet.output];
  }

  StreamId streams() const noexcept { return static_cast<StreamId>(structure_.streams.size()); }
  StreamId stream_of(Port port) const { return links(graph()[port].producer.node).output_stream; }
  Rank rank_of_head(StreamId stream) const { return rank_of(structure_.streams[stream].head); }

  // Of the stream that the node gives, or for a sink that it reads.
  const std::optional<Timeliness>& timeliness_of(NodeId node) const {
    return structure_.streams[links(node).output_stream].timeliness;
  }
  GroupId group_of(NodeId node) const {
    return structure_.streams[links(node).output_stream].group;
  }

  bool has_live_streams() const noexcept { return has_live_streams_; }
  bool has_deadlines() const noexcept { return has_live_streams_ || has_races_; }
  /// Whether its instructions go by shares and deadlines, and the ranks' speeds are measured.
  bool is_metered() const noexcept { return has_live_streams_ || !structure_.groups.empty(); }

  /// The workers of all ranks.
  std::size_t hands() const noexcept { return hands_; }
  Rank rank() const noexcept { return cluster_.rank; }
  int ranks() const noexcept { return static_cast<int>(cluster_.workers.size()); }

  /// Where `node` fires for an age with this home. A serial node's rank is the same for any home.
  Rank rank_of(NodeId node, Rank home = 0) const { return placement_.ranks[node].value_or(home); }
  bool is_at_home(NodeId node) const { return !placement_.ranks[node]; }

  /// This rank, or the next that can be home to the stream's ages.
  Rank nearest_home(StreamId stream) const;

  /// The serial nodes that this rank owns.
  std::vector<NodeId> own_serials() const;

  /// Whether the output leaves the age's home, and so returns a credit.
  bool is_exit(Outlet outlet) const;

  /// No stream has more ages in flight, so an age modulo this names a row that is free.
  std::size_t most_ages() const noexcept { return most_ages_; }

  /// For an apply node with several inputs.
  const Join& join(NodeId node) const { return joins_[node]; }
  /// Every row has room for all joins, since a recursion or a loan can bring any into any context.
  RowShape join_row() const noexcept { return join_row_; }
  /// Null if the graph has no join.
  std::unique_ptr<MatchStore> make_joins(std::size_t rows) const {
    return join_row_.counters > 0 ? std::make_unique<MatchStore>(join_row_, rows) : nullptr;
  }

  /// Small enough for the window to hold a batch for every worker.
  std::size_t largest_batch_of_ages() const;
  /// How many of a scatter's `parts` go in a batch, so that every worker can have one.
  std::size_t batch_of_parts(std::size_t parts) const {
    return parts <= hands_ ? 1 : std::min((parts + hands_ - 1) / hands_, cluster_.largest_batch);
  }

  /// Where a loan of the node's instructions ends; none if they stay here.
  const std::optional<Outlet>& loan_end(NodeId node) const { return loan_ends_[node]; }
  bool may_borrow(Rank borrower, NodeId node) const {
    return !barred_borrowers_[node].contains(borrower);
  }
  /// Whether idle ranks ask for loans.
  bool lends() const noexcept { return lends_; }

  WindowShape window_shape(StreamId stream) const;
  const FoldLimits& fold_limits() const noexcept { return fold_limits_; }

 private:
  int count_exits(NodeId node) const;

  std::shared_ptr<const Roster> roster_;
  std::shared_ptr<const Graph> graph_;
  Cluster cluster_;
  Structure structure_;
  Placement placement_;
  std::uint64_t fingerprint_;
  Resumption resumption_;
  std::vector<NodePlan> plans_;
  std::size_t hands_;
  std::size_t most_ages_ = 1;
  FoldLimits fold_limits_;
  std::vector<Join> joins_;
  RowShape join_row_;
  std::vector<std::optional<Outlet>> loan_ends_;
  std::vector<RankSet> barred_borrowers_;
  bool lends_ = false;
  bool has_live_streams_ = false;
  bool has_races_ = false;
};

}  // namespace tagflow::detail
