#pragma once

// The steps of `validate`, in their order. Each fills in its part of the structure, or refuses.

#include <tagflow/graph/structure.hpp>

#include <string_view>

namespace tagflow::detail {

void link_systems(const Graph& graph, Structure& structure);
void link_edges(const Graph& graph, Structure& structure);
void link_scopes(const Graph& graph, Structure& structure);
void link_streams(const Graph& graph, Structure& structure);
void link_timing(const Graph& graph, Structure& structure);

/// Throws an Error that says `problem` of `node`.
[[noreturn]] void refuse(const Node& node, std::string_view problem);

}  // namespace tagflow::detail
