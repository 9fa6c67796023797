#include "dataflow/layout.hpp"

#include <tagflow/graph/loan_ends.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

#include "checkpoints/checkpoint_store.hpp"

namespace tagflow::detail {
namespace {

std::size_t all_credits(const Cluster& cluster) {
  std::size_t credits = 0;
  for (const int workers : cluster.workers) {
    credits += static_cast<std::size_t>(home_credits(workers));
  }
  return credits;
}

/// Room to get well past a slow batch.
std::size_t most_batches(const Cluster& cluster) {
  return std::max<std::size_t>(256, 4 * all_credits(cluster));
}

/// Room for large batches too, but not for joins whose rows take long to make.
std::size_t furthest_ahead(const Cluster& cluster, RowShape join_row) {
  constexpr std::size_t most_slots = 4096;
  const std::size_t roomy =
      most_batches(cluster) * std::min<std::size_t>(32, cluster.largest_batch);
  return join_row.slots == 0
             ? roomy
             : std::clamp(most_slots / join_row.slots, most_batches(cluster), roomy);
}

std::shared_ptr<const Roster> prepare_for_checkpoints(Graph& graph) {
  const auto roster = std::make_shared<const Roster>(graph, validate(graph));
  gather_parties(*roster, graph);
  return roster;
}

}  // namespace

Layout::Layout(Graph graph, Cluster cluster)
    : roster_(cluster.checkpoints ? prepare_for_checkpoints(graph) : nullptr),
      graph_(std::make_shared<const Graph>(std::move(graph))),
      cluster_(std::move(cluster)),
      structure_(validate(*graph_)),
      placement_(place(*graph_, structure_, cluster_.hosts, cluster_.sequential)),
      fingerprint_(detail::fingerprint(*graph_)),
      hands_(
          static_cast<std::size_t>(std::reduce(cluster_.workers.begin(), cluster_.workers.end()))),
      joins_(graph_->size()),
      loan_ends_(graph_->size()) {
  if (roster_) {
    resumption_ = {*graph_, structure_, *roster_, cluster_.checkpoints->resumed};
  }
  if (ranks() > 1 && !cluster_.sequential) {
    Placement unpinned = placement_;
    if (cluster_.timetable) {
      // A plan pins every node, and has kept to the program's own pins in choosing its loans.
      unpinned.pinned.assign(graph_->size(), false);
    }
    loan_ends_ = find_loan_ends(*graph_, structure_, unpinned);
  }
  for (const NodeId id : graph_->ids()) {
    const Node& node = (*graph_)[id];
    if (node.kind == NodeKind::apply && node.inputs.size() > 1) {
      joins_[id] = add_join(join_row_, node.inputs.size());
    }
    lends_ = lends_ || (loan_ends_[id] && !cluster_.timetable);
    has_live_streams_ = has_live_streams_ || node.live;
    has_races_ = has_races_ || node.budget;
    barred_borrowers_.push_back(barred_borrowers(*graph_, placement_, id));
    plans_.push_back(plan_node(node, links(id)));
  }
  most_ages_ = std::min(cluster_.window, furthest_ahead(cluster_, join_row_));
  fold_limits_ = {.usual_parts = all_credits(cluster_),
                  .most_parts = furthest_ahead(cluster_, join_row_),
                  .largest_batch = cluster_.largest_batch,
                  .spare_bytes = spare_bytes_for(cluster_.workers),
                  .most_bytes = cluster_.window_bytes_a_rank};
}

Layout Layout::as_seen_by(Rank rank) const {
  Layout other = *this;
  other.cluster_.rank = rank;
  return other;
}

std::vector<NodeId> Layout::own_serials() const {
  std::vector<NodeId> serials;
  for (const NodeId node : graph().ids()) {
    if (graph()[node].kind == NodeKind::serial && rank_of(node) == rank()) {
      serials.push_back(node);
    }
  }
  return serials;
}

std::size_t Layout::largest_batch_of_ages() const {
  const std::size_t batches = all_credits(cluster_) + 2;
  return std::clamp<std::size_t>(most_ages_ / batches, 1, cluster_.largest_batch);
}

Rank Layout::nearest_home(StreamId stream) const {
  Rank home = rank();
  while (placement_.barred_homes[stream].contains(home)) {
    home = (home + 1) % ranks();
  }
  return home;
}

bool Layout::is_exit(Outlet outlet) const {
  const auto stays_home = [this](Port port) { return is_at_home(port.node); };
  return is_at_home(outlet.node) && !std::ranges::all_of(consumers(outlet), stays_home);
}

int Layout::count_exits(NodeId node) const {
  int exits = 0;
  for (Outlet outlet{node}; outlet.output < graph()[node].outputs.size(); ++outlet.output) {
    exits += is_exit(outlet) ? 1 : 0;
  }
  return exits;
}

WindowShape Layout::window_shape(StreamId stream) const {
  const std::size_t rank_count = cluster_.workers.size();
  WindowShape shape{
      .rank = rank_of_head(stream),
      .workers = cluster_.workers,
      .barred_homes = placement_.barred_homes[stream],
      .readers = structure_.streams[stream].readers,
      .first_age = resumption_.first_age(stream),
      .most_ages = most_ages_,
      .most_batches = most_batches(cluster_),
      .most_bytes = std::min(cluster_.window_bytes_a_rank, SIZE_MAX / rank_count) * rank_count};
  for (const NodeId node : graph().ids()) {
    if (links(node).input_stream != stream && links(node).output_stream != stream) {
      continue;
    }
    if (graph()[node].kind == NodeKind::serial) {
      ++shape.serial_nodes;
    }
    shape.exits += count_exits(node);
  }
  return shape;
}

}  // namespace tagflow::detail
