#pragma once

#include <tagflow/graph/graph.hpp>
#include <tagflow/graph/placement.hpp>

#include <string>

namespace tagflow::detail {

/// Describes a valid graph for Graphviz: each node's name, kind and rank, and each edge's type.
std::string to_dot(const Graph& graph, const Structure& structure, const Placement& placement);

}  // namespace tagflow::detail
