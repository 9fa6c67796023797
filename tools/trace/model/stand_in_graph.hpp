#pragma once

#include <tagflow/graph/graph.hpp>
#include <tagflow/graph/kernel.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "trace/model/traced_run.hpp"

namespace tagflow::trace {

/// A token that has only a size. It is as large to the window and on the wire as what it stands
/// for.
struct StandIn {
  std::uint64_t bytes = 0;
};

/// What a scatter's kernel gives.
using StandInParts = std::vector<StandIn>;

using KernelFactory = std::function<std::unique_ptr<detail::Kernel>(NodeId)>;

/// A traced graph with StandIns on all its edges. Throws Error if a node has the wrong shape.
detail::Graph rebuild_graph(const detail::RunRecord& setup, const KernelFactory& make_kernel);

/// The same, for a graph that will not be run.
detail::Graph rebuild_graph(const detail::RunRecord& setup);

}  // namespace tagflow::trace
