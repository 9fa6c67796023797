#pragma once

#include <span>

#include "checkpoints/roster.hpp"
#include "checkpoints/saved_run.hpp"

namespace tagflow::detail {

/// The newest snapshots that fit together. The `tiers` are listed from the oldest on. The first of
/// them is such a selection itself, and the others may lack any node.
Snapshots select_snapshots(const Roster& roster, std::span<const Snapshots* const> tiers);

}  // namespace tagflow::detail
