#pragma once

#include "arrays/system_plan.hpp"

namespace tagflow::detail {

/// The sweeps of `other` whose turns come before that of `sweep`: by outer age, then by inner age,
/// then as the kernels were declared. Either box may be empty.
std::array<AgeBox, age_levels> turns_before(const SystemPlan& plan, const AgedNode& sweep,
                                            NodeId other);

}  // namespace tagflow::detail
