#pragma once

#include "predict/planning/schedule.hpp"

namespace tagflow::predict {

/// Once the stages have opened, no age takes longer, in whatever order its tasks become fireable,
/// as long as no task takes longer and no token is larger than the worst that was traced, and each
/// worker has a core.
double latency_bound(const TaskGraph& graph, const Schedule& schedule, const Costs& costs);

}  // namespace tagflow::predict
