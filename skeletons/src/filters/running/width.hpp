#pragma once

#include <cstdint>

namespace tagflow::detail::filters {

/// What one place on a tape holds: an item, or one for each lane. Lanes are worked on in narrow
/// registers or in wide ones, with the same results.
enum class Width : std::uint8_t { single, narrow_lanes, wide_lanes };

/// The best that this processor can do.
Width best_lanes();

/// For tests, which try both.
void avoid_wide_lanes(bool avoids);

}  // namespace tagflow::detail::filters
