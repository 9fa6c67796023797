#pragma once

#include <optional>

#include "arrays/tracker/census.hpp"

namespace tagflow::detail {

/// Why the instances of a closed sweep that have not fired did not.
struct Inquest {
  /// Those that an edge rule has done away with, here or upstream.
  Region trimmed{};
  /// Set if one has had some of what it fetches, and no rule explains why it lacks the rest.
  std::optional<Failure> stall{};
};

Inquest hold_inquest(const Census& census, const AgedNode& sweep, const SweepRecord& record);

}  // namespace tagflow::detail
