#pragma once

#include <tagflow/graph/region.hpp>

#include <optional>
#include <vector>

#include "arrays/system_plan.hpp"

namespace tagflow::detail {

/// Which instances each rank fires. A rank's share is in proportion to its workers.
class Shares {
 public:
  explicit Shares(const SystemPlan& plan);

  /// The one rank that has all of the sweep, unless it is spread by index.
  std::optional<Rank> owner_of(const AgedNode& sweep) const;

  /// What `rank` has of any sweep of `node` of which it has anything.
  const Region& share_of(NodeId node, Rank rank) const {
    const std::vector<Region>& shares = shares_[plan_.place_of(node)];
    return shares[shares.size() == 1 ? 0 : static_cast<std::size_t>(rank)];
  }

 private:
  const SystemPlan& plan_;
  /// By node, and if that is spread by index, by rank.
  std::vector<std::vector<Region>> shares_;
  /// Each rank once for each of its workers.
  std::vector<Rank> rotation_;
};

}  // namespace tagflow::detail
