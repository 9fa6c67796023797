#pragma once

#include <tagflow/graph/graph.hpp>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tagflow::detail {

/// Pins that come from outside the program, by the node's name.
using Places = std::map<std::string, Place>;

/// Reads a list such as `camera=hostA,encode=1`. Throws UsageError on anything else.
Places parse_places(std::string_view text);

/// Pins the named nodes, whatever the program said. Returns the names that the graph lacks.
std::vector<std::string> pin_nodes(Graph& graph, Places places);

}  // namespace tagflow::detail
