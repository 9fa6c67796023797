#pragma once

#include <tagflow/graph/graph.hpp>

#include <optional>
#include <string>
#include <vector>

namespace tagflow::detail {

struct Placement {
  /// Where each node fires, by NodeId. None means on the home of each age.
  std::vector<std::optional<Rank>> ranks;
  /// One for each unsendable type that kept nodes together.
  std::vector<std::string> warnings;
};

/// Gives the nodes of a valid graph their ranks.
///
/// Sources and sinks go to rank 0, other serial nodes are spread in stream order, and the rest
/// follow their age. Connected concurrent nodes share a context, so they stay together, as do the
/// two ends of an unsendable edge. A sequential run moves nothing off rank 0 that is not pinned.
/// Throws Error on a pin that cannot be kept.
Placement place(const Graph& graph, int ranks, bool sequential);

}  // namespace tagflow::detail
