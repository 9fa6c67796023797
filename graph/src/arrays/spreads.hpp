#pragma once

#include <tagflow/graph/placement.hpp>

#include <vector>

namespace tagflow::detail {

/// By NodeId. Ages that depend on each other cannot run side by side, so a cycle is spread by
/// index, as is all that follows it and all that has no ages. The rest is spread by age.
std::vector<Spread> choose_spreads(const Graph& graph, const Structure& structure,
                                   const std::vector<bool>& pinned);

}  // namespace tagflow::detail
