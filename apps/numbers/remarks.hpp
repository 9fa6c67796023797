#pragma once

#include <string>
#include <vector>

namespace tagflow::numbers {

/// What the user is told after a run that succeeds: all that was changed or left out on the way.
using Remarks = std::vector<std::string>;

}  // namespace tagflow::numbers
