#pragma once

// The failures that only the tracker can see.

#include <optional>

#include "arrays/tracker/census.hpp"

namespace tagflow::detail {

/// `position` lies in both claims, which may be the same.
Failure double_store(const SystemPlan& plan, const Point& position, const Claim& one,
                     const Claim& other);

/// With no `position`, the whole generation is missing.
Failure unmet_fetch(const SystemPlan& plan, const FetchPlan& fetch, const Ages& sweep,
                    const Point& instance, const std::optional<Point>& position);

/// The generation cannot be sealed, or admitted, before it has been read.
Failure circular_wait(const SystemPlan& plan, const AgedNode& generation);

}  // namespace tagflow::detail
