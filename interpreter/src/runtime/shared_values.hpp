#pragma once

#include "engine.hpp"

namespace tagflow::detail {

/// Collective, if any shared value awaits delivery. Gives every rank rank 0's, in a run of its own,
/// whose fingerprint makes sure that the ranks await the same types. Throws that run's Error.
void deliver_shared_values(Engine& engine);

}  // namespace tagflow::detail
