#pragma once

#include <cstddef>
#include <string>

namespace tagflow::dsp {

/// Returns `size`. Throws UsageError, which calls it `what`, if it is below 1.
std::size_t checked_size(const std::string& what, int size);

}  // namespace tagflow::dsp
