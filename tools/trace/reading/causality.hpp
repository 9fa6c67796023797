#pragma once

#include "trace/model/traced_run.hpp"

namespace tagflow::trace {

/// Makes a run's times count from its first event, and keeps what TracedRun says of their order.
///
/// A thread reads its clock seldom, and so may note a start from just before another thread made an
/// input. Throws Nonsense if a firing comes from itself.
void put_in_order(TracedRun& run);

}  // namespace tagflow::trace
