#include "dataflow/layout.hpp"

#include <algorithm>
#include <utility>

namespace tagflow::detail {
namespace {

/// Room for the window to widen well past its usual size, but not for rings that take long to make.
std::size_t widest_window(const Cluster& cluster) {
  if (cluster.sequential) {
    return 1;
  }
  std::size_t credits = 0;
  for (const int workers : cluster.workers) {
    credits += static_cast<std::size_t>(home_credits(workers));
  }
  return std::min(cluster.window, std::max<std::size_t>(256, 4 * credits));
}

}  // namespace

Layout::Layout(Graph graph, Cluster cluster)
    : graph_(std::move(graph)),
      cluster_(std::move(cluster)),
      structure_(validate(graph_)),
      placement_(place(graph_, ranks(), cluster_.sequential)),
      most_ages_(widest_window(cluster_)),
      joins_(graph_.size()),
      scatter_rows_(graph_.size()) {
  for (const NodeId id : graph_.ids()) {
    const Node& node = graph_[id];
    if (node.kind == NodeKind::serial && rank_of(id) == rank()) {
      own_serials_.push_back(id);
    }
    if (node.inputs.size() > 1) {
      const std::optional<NodeId> scope = links(id).scope;
      joins_[id] = add_join(scope ? scatter_rows_[*scope] : age_row_, node.inputs.size());
    }
  }
}

int Layout::sinks() const {
  const auto sink = [this](NodeId node) { return is_sink(graph_[node]); };
  return static_cast<int>(std::ranges::count_if(graph_.ids(), sink));
}

bool Layout::is_exit(NodeId node) const {
  const auto is_serial = [this](Port port) { return graph_[port.node].kind == NodeKind::serial; };
  return !placement_.ranks[node] && std::ranges::any_of(links(node).consumers, is_serial);
}

WindowShape Layout::window_shape(NodeId source) const {
  const std::size_t rank_count = cluster_.workers.size();
  WindowShape shape{
      .rank = rank_of(source),
      .workers = cluster_.workers,
      .most_ages = most_ages_,
      .most_bytes = std::min(cluster_.window_bytes_a_rank, SIZE_MAX / rank_count) * rank_count};
  for (const NodeId node : graph_.ids()) {
    if (links(node).source != source) {
      continue;
    }
    if (is_sink(graph_[node])) {
      shape.sinks.push_back(node);
    }
    if (graph_[node].kind == NodeKind::serial) {
      ++shape.serial_nodes;
    }
    if (is_exit(node)) {
      ++shape.exits;
    }
  }
  return shape;
}

}  // namespace tagflow::detail
