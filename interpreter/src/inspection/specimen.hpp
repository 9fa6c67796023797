#pragma once

#include <tagflow/graph/graph.hpp>

#include <cstdint>
#include <span>

#include "dataflow/firing/firing_host.hpp"
#include "protocol/inspection_messages.hpp"

namespace tagflow::detail {

/// Copies the inputs of a call, and the state of a serial stage that can save it. Leaves the tag
/// and the rank to the caller.
Specimen take_specimen(const Graph& graph, NodeId node, Inputs inputs);

/// The first type among a call's inputs or results that is not sendable, if there is one.
const ValueType* find_unsendable(const Node& node);

/// Of what one call has appended to its outputs, or for a sweep has left in its task. Throws what
/// their serialisation throws.
std::uint64_t digest_of_results(const Node& node, Inputs inputs, Inputs outputs);

/// Makes the call again, outside any run's books, as if on `rank`. A node that fires in order is
/// opened first. Returns the digest of its results, or 0 if they are not sendable, and throws what
/// the kernel throws.
std::uint64_t fire_specimen(const Node& node, const Specimen& specimen, Rank rank,
                            FiringHost& host);

}  // namespace tagflow::detail
