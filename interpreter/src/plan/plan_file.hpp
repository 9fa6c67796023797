#pragma once

#include <string>

#include "plan/plan.hpp"
#include "transport/transport.hpp"

namespace tagflow::detail {

/// Collective. Gives every rank the plan in rank 0's file. Throws the same UsageError on all if
/// that cannot be read, or is for another number of ranks.
Plan share_plan(Transport& transport, const std::string& path);

}  // namespace tagflow::detail
