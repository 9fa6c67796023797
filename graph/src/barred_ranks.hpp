#pragma once

#include <tagflow/graph/placement.hpp>

#include <ranges>
#include <vector>

namespace tagflow::detail {

inline RankSet ranks_unfit_for(const Node& node) {
  const auto ranks = node.unfit | std::views::keys;
  return {ranks.begin(), ranks.end()};
}

inline RankSet united(RankSet one, RankSet other) {
  one.merge(other);
  return one;
}

/// Those of so many `ranks` that are not `barred`, in order.
inline std::vector<Rank> ranks_but(const RankSet& barred, std::size_t ranks) {
  std::vector<Rank> others;
  for (Rank rank = 0; rank < static_cast<Rank>(ranks); ++rank) {
    if (!barred.contains(rank)) {
      others.push_back(rank);
    }
  }
  return others;
}

}  // namespace tagflow::detail
