#pragma once

#include "filters/compiling/segment.hpp"

namespace tagflow::detail::filters {

/// Throws std::runtime_error, which names the filter, unless a checkpoint can hold all that
/// `segment` may keep from one chunk to the next.
void check_savable(const Segment& segment);

}  // namespace tagflow::detail::filters
