#pragma once

#include <tagflow/graph/graph.hpp>

namespace tagflow::detail {

/// Adds a sink on each rank that leaves the token of `producer` in `kept`. That value may be shared
/// with parcels until the run is over.
void keep_on_every_rank(Graph& graph, Outlet producer, int ranks, Value& kept);

}  // namespace tagflow::detail
