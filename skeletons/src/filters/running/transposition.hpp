#pragma once

#include <tagflow/skeletons/filters/detail/element_type.hpp>

#include <array>
#include <cstddef>

namespace tagflow::detail::filters {

/// Where each lane's numbers lie side by side.
template <class Byte>
using LaneRows = std::array<Byte*, lane_count>;

// Both move `count` numbers of each lane, which have 1, 2, 4 or 8 bytes.

void rows_to_lanes(const LaneRows<const std::byte>& rows, std::byte* lanes, std::size_t count,
                   std::size_t number_bytes);
void lanes_to_rows(const std::byte* lanes, const LaneRows<std::byte>& rows, std::size_t count,
                   std::size_t number_bytes);

}  // namespace tagflow::detail::filters
