#pragma once

#include <tagflow/graph/graph.hpp>
#include <tagflow/graph/structure.hpp>

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace tagflow::detail {

/// How a sweep node's instances are shared out among the ranks.
enum class Spread : std::uint8_t {
  /// All are on the node's own rank.
  none,
  by_age,
  /// A rank has the same part of every sweep, so only the parts' borders cross.
  by_index,
};

using RankSet = std::set<Rank>;

struct Placement {
  /// Where each node fires, by NodeId. None means on the home of each age.
  std::vector<std::optional<Rank>> ranks;
  /// By NodeId: whether a pin decided that, so that no other rank may borrow its instructions.
  std::vector<bool> pinned;
  /// By NodeId: a node that stands for its squad, the nodes that must share its rank.
  std::vector<NodeId> squads;
  /// By NodeId: the ranks that are unfit for some node of its squad.
  std::vector<RankSet> barred;
  /// By StreamId: the ranks that cannot be home to its ages.
  std::vector<RankSet> barred_homes;
  /// By NodeId.
  std::vector<Spread> spreads;
  /// One for each unsendable type that kept nodes together.
  std::vector<std::string> warnings;
};

/// Gives the nodes of a valid graph their ranks, whose `hosts` are listed by rank.
///
/// Sources and sinks go to rank 0, other serial nodes are spread in stream order, and the rest
/// follow their age. The nodes of one context or choice stay together, as do the two ends of an
/// unsendable edge, and where pins allow it, a cycle over ages. A sequential run moves nothing off
/// rank 0 that is not pinned and can fire there. No node goes to a rank that is unfit for it.
/// Throws Error on a pin that cannot be kept.
Placement place(const Graph& graph, const Structure& structure, std::span<const std::string> hosts,
                bool sequential);

}  // namespace tagflow::detail
