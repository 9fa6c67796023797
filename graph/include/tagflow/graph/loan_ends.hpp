#pragma once

#include <tagflow/graph/placement.hpp>

#include <optional>
#include <vector>

namespace tagflow::detail {

/// By NodeId: if another rank may borrow the node's instructions, the output whose token it sends
/// back. A borrower does all that follows from the instruction alone, nested contexts included, so
/// only the first and the last type need be sendable.
std::vector<std::optional<Outlet>> find_loan_ends(const Graph& graph, const Structure& structure,
                                                  const Placement& placement);

/// The ranks that are unfit for some of the work in a loan of this node's instructions.
RankSet barred_borrowers(const Graph& graph, const Placement& placement, NodeId node);

}  // namespace tagflow::detail
