#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tagflow::compiler {

using Words = std::vector<std::string_view>;

/// The end of a message, `; did you mean "cells"?`, if a candidate is a likely slip away from
/// `written`. Otherwise empty.
std::string suggestion(std::string_view written, const Words& candidates);

}  // namespace tagflow::compiler
