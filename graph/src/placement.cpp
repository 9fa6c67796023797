#include <tagflow/graph/placement.hpp>

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

namespace tagflow::detail {
namespace {

/// Merges nodes into groups that must share a rank, then gives each group its rank.
class Placer {
 public:
  Placer(const Graph& graph, int ranks, bool sequential)
      : graph_(graph),
        ranks_(ranks),
        sequential_(sequential),
        leaders_(graph.size()),
        rank_of_group_(graph.size()) {
    std::iota(leaders_.begin(), leaders_.end(), NodeId{0});
  }

  Placement run() && {
    for (const NodeId node : graph_.ids()) {
      rank_of_group_[node] = required_rank(graph_[node]);
    }
    for (const NodeId node : graph_.ids()) {
      for (const Input& input : graph_[node].inputs) {
        tie_if_needed(input, node);
      }
    }
    spread_serial_groups();
    for (const NodeId node : graph_.ids()) {
      const std::optional<Rank> rank = rank_of_group_[leader_of(node)];
      placement_.ranks.push_back(sequential_ ? rank.value_or(0) : rank);
    }
    return std::move(placement_);
  }

 private:
  std::optional<Rank> required_rank(const Node& node) const {
    if (node.pin && *node.pin >= 0 && *node.pin < ranks_) {
      return node.pin;
    }
    if (node.pin && !sequential_) {
      throw Error(fmt::format("node \"{}\" is pinned to rank {}, but the ranks are 0 to {}",
                              node.name, *node.pin, ranks_ - 1));
    }
    return is_source(node) || is_sink(node) ? std::optional(0) : std::nullopt;
  }

  NodeId leader_of(NodeId node) {
    while (leaders_[node] != node) {
      leaders_[node] = leaders_[leaders_[node]];
      node = leaders_[node];
    }
    return node;
  }

  void tie_if_needed(const Input& input, NodeId consumer) {
    const bool concurrent = graph_[input.producer].kind != NodeKind::serial &&
                            graph_[consumer].kind != NodeKind::serial;
    if (concurrent) {
      tie(input.producer, consumer, "they share a context");
    } else if (input.type->save == nullptr) {
      tie(input.producer, consumer, fmt::format("{} cannot cross ranks", name_of(*input.type)));
      warn_once(input, consumer);
    }
  }

  void tie(NodeId first, NodeId second, const std::string& why) {
    std::optional<Rank>& kept = rank_of_group_[leader_of(first)];
    const std::optional<Rank> joining = rank_of_group_[leader_of(second)];
    if (kept && joining && kept != joining) {
      throw Error(fmt::format(R"(node "{}" must be on rank {} and node "{}" on rank {}, but {})",
                              graph_[first].name, *kept, graph_[second].name, *joining, why));
    }
    kept = kept ? kept : joining;
    leaders_[leader_of(second)] = leader_of(first);
  }

  void warn_once(const Input& input, NodeId consumer) {
    if (ranks_ == 1 || sequential_ || std::ranges::count(warned_, input.type) > 0) {
      return;
    }
    warned_.push_back(input.type);
    placement_.warnings.push_back(
        fmt::format("{} cannot cross ranks, so \"{}\" and \"{}\" stay on one rank; to spread them, "
                    "give the type a default constructor and a cereal serialize function",
                    name_of(*input.type), graph_[input.producer].name, graph_[consumer].name));
  }

  /// Neighbours get the same rank where they can, so that a chain crosses each border once.
  void spread_serial_groups() {
    std::vector<NodeId> groups;
    for (const NodeId node : graph_.ids()) {
      const NodeId leader = leader_of(node);
      if (graph_[node].kind == NodeKind::serial && !rank_of_group_[leader]) {
        rank_of_group_[leader] = 0;
        groups.push_back(leader);
      }
    }
    const auto usable_ranks = static_cast<std::size_t>(sequential_ ? 1 : ranks_);
    for (std::size_t i = 0; i < groups.size(); ++i) {
      rank_of_group_[groups[i]] = static_cast<Rank>(i * usable_ranks / groups.size());
    }
  }

  const Graph& graph_;
  int ranks_;
  bool sequential_;
  std::vector<NodeId> leaders_;
  std::vector<std::optional<Rank>> rank_of_group_;
  std::vector<const ValueType*> warned_;
  Placement placement_;
};

}  // namespace

Placement place(const Graph& graph, int ranks, bool sequential) {
  return Placer(graph, ranks, sequential).run();
}

}  // namespace tagflow::detail
