#pragma once

#include <string_view>

#include "trace/reports/text.hpp"

namespace tagflow::trace {

/// Has `dot` lay out a graph in the DOT language, and returns its answer in the format `json0`.
/// Throws Error if it is not on the PATH, or fails.
Json run_dot(std::string_view graph);

}  // namespace tagflow::trace
