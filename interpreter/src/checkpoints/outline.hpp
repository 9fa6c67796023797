#pragma once

#include <tagflow/graph/graph.hpp>

#include <optional>
#include <string>
#include <vector>

#include "checkpoints/saved_run.hpp"

namespace tagflow::detail {

/// Unlike a fingerprint, it leaves out where nodes fire, and is the same in every release.
NodeOutline outline_of(const Node& node);
std::vector<NodeOutline> outline_of(const Graph& graph);

/// The first way in which `graph` differs from the one that was saved, for a message.
std::optional<std::string> find_difference(const std::vector<NodeOutline>& saved,
                                           const Graph& graph);

}  // namespace tagflow::detail
