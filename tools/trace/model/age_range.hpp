#pragma once

#include <limits>
#include <string_view>

#include "trace/model/traced_run.hpp"

namespace tagflow::trace {

/// Both ends are included.
struct AgeRange {
  Age first = 0;
  Age last = std::numeric_limits<Age>::max();
};

/// Reads `A:B`, `A:`, `:B` or `A`. Throws UsageError on anything else.
AgeRange parse_age_range(std::string_view text);

/// The part of `run` that is about these ages. Throws Error if it has none of them.
TracedRun select_ages(TracedRun run, AgeRange ages);

}  // namespace tagflow::trace
