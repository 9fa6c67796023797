#include <tagflow/graph/placement.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <numeric>
#include <set>
#include <typeindex>
#include <utility>

#include "arrays/spreads.hpp"
#include "barred_ranks.hpp"
#include "offloaded_work.hpp"
#include "pins.hpp"

namespace tagflow::detail {
namespace {

/// Merges nodes into squads that must share a rank, then gives each squad its rank.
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
      squads_.push_back(squad_of_one(graph_[node]));
    }
    for_each_input([this](const Input& input, NodeId node) { tie_if_needed(input, node); });
    for_each_input([this](const Input& input, NodeId node) { gather_cycle(input, node); });
    for (const NodeId node : graph_.ids()) {
      join_companions(node);
    }
    for (const NodeId node : graph_.ids()) {
      placement_.squads.push_back(leader_of(node));
    }
    keep_near_devices();
    spread_serial_squads();
    for (const NodeId node : structure_.order) {
      follow_producer_if_light(node);
    }
    bar_homes();
    for (const NodeId node : graph_.ids()) {
      const Squad& squad = squad_of(node);
      placement_.ranks.push_back(sequential_ ? squad.rank.value_or(fit_ranks(squad).front())
                                             : squad.rank);
      placement_.barred.push_back(squad.barred);
      placement_.pinned.push_back(squad.pinned);
    }
    placement_.spreads = sequential_ || hosts_.size() == 1
                             ? std::vector(graph_.size(), Spread::none)
                             : choose_spreads(graph_, structure_, placement_.pinned);
    return std::move(placement_);
  }

 private:
  struct Squad {
    std::optional<Rank> rank;
    bool pinned = false;
    RankSet barred{};
  };

  std::vector<Rank> fit_ranks(const Squad& squad) const {
    return ranks_but(squad.barred, hosts_.size());
  }

  Squad squad_of_one(const Node& node) const {
    if (node.pin) {
      if (const std::optional<Rank> rank = find_rank(*node.pin, hosts_)) {
        check_pin_is_fit(node, *rank);
        return {.rank = rank, .pinned = true, .barred = ranks_unfit_for(node)};
      }
      if (!sequential_) {
        refuse_pin(node.name, *node.pin, hosts_);
      }
    }
    const bool starts_on_rank_0 = is_source(node) || is_sink(node) || is_in_system(node);
    return {.rank = starts_on_rank_0 ? std::optional(0) : std::nullopt,
            .barred = ranks_unfit_for(node)};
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

  Squad& squad_of(NodeId node) { return squads_[leader_of(node)]; }

  /// Returns false, and changes nothing, if no rank suits both.
  bool try_to_tie(NodeId first, NodeId second) {
    Squad& kept = squad_of(first);
    const Squad& joining = squad_of(second);
    Squad both{.rank = kept.rank ? kept.rank : joining.rank,
               .pinned = kept.pinned || joining.pinned,
               .barred = united(kept.barred, joining.barred)};
    const bool is_unfit =
        both.rank ? both.barred.contains(*both.rank) : both.barred.size() == hosts_.size();
    if (is_unfit || (joining.rank && both.rank != joining.rank)) {
      return false;
    }
    kept = std::move(both);
    leaders_[leader_of(second)] = leader_of(first);
    return true;
  }

  void tie(NodeId first, NodeId second, const std::string& why) {
    if (!try_to_tie(first, second)) {
      throw Error(fmt::format(R"(node "{}" must be on {} and node "{}" on {}, but {})",
                              graph_[first].name, describe_ranks(squad_of(first)),
                              graph_[second].name, describe_ranks(squad_of(second)), why));
    }
  }

  std::string describe_ranks(const Squad& squad) const {
    const std::vector<Rank> ranks = squad.rank ? std::vector{*squad.rank} : fit_ranks(squad);
    return fmt::format("rank {}", fmt::join(ranks, " or "));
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

  void join_companions(NodeId node) {
    for (const NodeId companion : graph_[node].companions) {
      try_to_tie(node, companion);
    }
  }

  /// A serial node between two that offload may only pass values on, which then need not leave the
  /// device. So it keeps off the ranks that have none.
  void keep_near_devices() {
    RankSet lacking;
    for (const NodeId node : graph_.ids()) {
      lacking.merge(ranks_unfit_for(graph_[node]));
    }
    if (lacking.empty()) {
      return;
    }
    const std::vector<OffloadedWork> work =
        find_offloaded_work(graph_, structure_, placement_.squads);
    for (const NodeId node : graph_.ids()) {
      Squad& squad = squad_of(node);
      const bool is_between = work[node].lies_before && work[node].lies_after;
      if (RankSet both = united(squad.barred, lacking);
          is_between && graph_[node].kind == NodeKind::serial && !squad.rank &&
          both.size() < hosts_.size()) {
        squad.barred = std::move(both);
      }
    }
  }

  /// Neighbours get the same rank where they can, so that a chain crosses each border once.
  void spread_serial_squads() {
    std::vector<NodeId> unplaced;
    for (const NodeId node : graph_.ids()) {
      const bool stays = graph_[node].kind == NodeKind::serial || graph_[node].stationary;
      if (stays && !graph_[node].light && !squad_of(node).rank) {
        squad_of(node).rank = 0;
        unplaced.push_back(node);
      }
    }
    for (std::size_t i = 0; i < unplaced.size(); ++i) {
      Squad& squad = squad_of(unplaced[i]);
      const std::vector<Rank> ranks = fit_ranks(squad);
      squad.rank = ranks[sequential_ ? 0 : i * ranks.size() / unplaced.size()];
    }
  }

  void follow_producer_if_light(NodeId node) {
    for (NodeId before = node; graph_[node].light && !squad_of(node).rank;) {
      before = graph_[before].inputs.front().producer.node;
      squad_of(node).rank = squad_of(before).rank;
    }
    if (Squad& squad = squad_of(node); squad.rank && squad.barred.contains(*squad.rank)) {
      squad.rank = fit_ranks(squad).front();
    }
  }

  /// An age's home must be fit for all that follows it there. A squad that would leave it no home
  /// gets a rank of its own.
  void bar_homes() {
    placement_.barred_homes.resize(structure_.streams.size());
    for (const NodeId node : graph_.ids()) {
      Squad& squad = squad_of(node);
      if (squad.rank || squad.barred.empty()) {
        continue;
      }
      RankSet& homes = placement_.barred_homes[structure_.nodes[node].input_stream];
      if (RankSet both = united(homes, squad.barred); both.size() < hosts_.size()) {
        homes = std::move(both);
      } else {
        squad.rank = fit_ranks(squad).front();
      }
    }
  }

  const Graph& graph_;
  const Structure& structure_;
  std::span<const std::string> hosts_;
  bool sequential_;
  std::vector<NodeId> leaders_;
  /// By leader.
  std::vector<Squad> squads_;
  std::set<std::type_index> warned_;
  Placement placement_;
};

}  // namespace

Placement place(const Graph& graph, const Structure& structure, std::span<const std::string> hosts,
                bool sequential) {
  return Placer(graph, structure, hosts, sequential).run();
}

}  // namespace tagflow::detail
