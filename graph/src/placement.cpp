#include <tagflow/graph/placement.hpp>

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <numeric>
#include <set>
#include <typeindex>
#include <utility>

#include "arrays/spreads.hpp"
#include "pins.hpp"

namespace tagflow::detail {
namespace {

/// Merges nodes into groups that must share a rank, then gives each group its rank.
class Placer {
 public:
  Placer(const Graph& graph, const Structure& structure, std::span<const std::string> hosts,
         bool sequential)
      : graph_(graph),
        structure_(structure),
        hosts_(hosts),
        sequential_(sequential),
        leaders_(graph.size()) {
    std::iota(leaders_.begin(), leaders_.end(), NodeId{0});
  }

  Placement run() && {
    for (const NodeId node : graph_.ids()) {
      groups_.push_back(group_of_one(graph_[node]));
    }
    for_each_input([this](const Input& input, NodeId node) { tie_if_needed(input, node); });
    for_each_input([this](const Input& input, NodeId node) { gather_cycle(input, node); });
    spread_serial_groups();
    for (const NodeId node : structure_.order) {
      follow_producer_if_light(node);
    }
    for (const NodeId node : graph_.ids()) {
      const Group& group = group_of(node);
      placement_.ranks.push_back(sequential_ ? group.rank.value_or(0) : group.rank);
      placement_.pinned.push_back(group.pinned);
      placement_.groups.push_back(leader_of(node));
    }
    placement_.spreads = sequential_ || hosts_.size() == 1
                             ? std::vector(graph_.size(), Spread::none)
                             : choose_spreads(graph_, structure_, placement_.pinned);
    return std::move(placement_);
  }

 private:
  struct Group {
    std::optional<Rank> rank;
    bool pinned = false;
  };

  Group group_of_one(const Node& node) const {
    if (node.pin) {
      if (const std::optional<Rank> rank = find_rank(*node.pin, hosts_)) {
        return {.rank = rank, .pinned = true};
      }
      if (!sequential_) {
        refuse_pin(node.name, *node.pin, hosts_);
      }
    }
    const bool starts_on_rank_0 = is_source(node) || is_sink(node) || is_in_system(node);
    return {.rank = starts_on_rank_0 ? std::optional(0) : std::nullopt};
  }

  template <class Action>
  void for_each_input(Action action) const {
    for (const NodeId node : graph_.ids()) {
      for (const Input& input : graph_[node].inputs) {
        action(input, node);
      }
    }
  }

  NodeId leader_of(NodeId node) {
    while (leaders_[node] != node) {
      leaders_[node] = leaders_[leaders_[node]];
      node = leaders_[node];
    }
    return node;
  }

  Group& group_of(NodeId node) { return groups_[leader_of(node)]; }

  /// Returns false, and changes nothing, if the two have different ranks already.
  bool try_to_tie(NodeId first, NodeId second) {
    Group& kept = group_of(first);
    const Group joining = group_of(second);
    if (kept.rank && joining.rank && kept.rank != joining.rank) {
      return false;
    }
    kept = {.rank = kept.rank ? kept.rank : joining.rank, .pinned = kept.pinned || joining.pinned};
    leaders_[leader_of(second)] = leader_of(first);
    return true;
  }

  void tie(NodeId first, NodeId second, const std::string& why) {
    if (!try_to_tie(first, second)) {
      throw Error(fmt::format(R"(node "{}" must be on rank {} and node "{}" on rank {}, but {})",
                              graph_[first].name, group_of(first).rank.value_or(0),
                              graph_[second].name, group_of(second).rank.value_or(0), why));
    }
  }

  void tie_if_needed(const Input& input, NodeId consumer) {
    const NodeId producer = input.producer.node;
    if (structure_.nodes[consumer].scope) {
      tie(producer, consumer, "they are parts of one scm, loop, branch, or data or task farm");
    } else if (!is_sendable(*input.type)) {
      tie(producer, consumer, fmt::format("{} cannot cross ranks", name_of(*input.type)));
      if (graph_[producer].kind == NodeKind::serial || graph_[consumer].kind == NodeKind::serial) {
        warn_once(input, consumer);
      }
    }
  }

  void warn_once(const Input& input, NodeId consumer) {
    if (hosts_.size() == 1 || sequential_ || !warned_.emplace(*input.type->identity).second) {
      return;
    }
    placement_.warnings.push_back(fmt::format(
        "{} cannot cross ranks, so \"{}\" and \"{}\" stay on one rank; to spread them, give the "
        "type a default constructor and a cereal serialize function",
        name_of(*input.type), graph_[input.producer.node].name, graph_[consumer].name));
  }

  /// A cycle holds one age at a time, so another rank would only add the wire's delay to each.
  void gather_cycle(const Input& input, NodeId start) {
    if (!input.lags) {
      return;
    }
    // A front end adds a cycle's nodes one after another.
    for (NodeId node = start; node <= input.producer.node; ++node) {
      try_to_tie(start, node);
    }
  }

  /// Neighbours get the same rank where they can, so that a chain crosses each border once.
  void spread_serial_groups() {
    std::vector<NodeId> unplaced;
    for (const NodeId node : graph_.ids()) {
      if (graph_[node].kind == NodeKind::serial && !graph_[node].light && !group_of(node).rank) {
        group_of(node).rank = 0;
        unplaced.push_back(node);
      }
    }
    const std::size_t usable_ranks = sequential_ ? 1 : hosts_.size();
    for (std::size_t i = 0; i < unplaced.size(); ++i) {
      group_of(unplaced[i]).rank = static_cast<Rank>(i * usable_ranks / unplaced.size());
    }
  }

  void follow_producer_if_light(NodeId node) {
    for (NodeId before = node; graph_[node].light && !group_of(node).rank;) {
      before = graph_[before].inputs.front().producer.node;
      group_of(node).rank = group_of(before).rank;
    }
  }

  const Graph& graph_;
  const Structure& structure_;
  std::span<const std::string> hosts_;
  bool sequential_;
  std::vector<NodeId> leaders_;
  /// By leader.
  std::vector<Group> groups_;
  std::set<std::type_index> warned_;
  Placement placement_;
};

}  // namespace

Placement place(const Graph& graph, const Structure& structure, std::span<const std::string> hosts,
                bool sequential) {
  return Placer(graph, structure, hosts, sequential).run();
}

}  // namespace tagflow::detail
