#pragma once

#include <tagflow/graph/structure.hpp>

#include <span>
#include <vector>

namespace tagflow::detail {

/// Where a device has work to do, seen from one node.
struct OffloadedWork {
  bool lies_before = false;
  /// At the node, or for a scatter or a choice, in the contexts that it belongs with.
  bool lies_within = false;
  bool lies_after = false;
};

/// By NodeId. `squads` are those of a Placement.
std::vector<OffloadedWork> find_offloaded_work(const Graph& graph, const Structure& structure,
                                               std::span<const NodeId> squads);

}  // namespace tagflow::detail
