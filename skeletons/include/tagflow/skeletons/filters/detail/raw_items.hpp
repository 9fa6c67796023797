#pragma once

#include <tagflow/skeletons/filters/detail/element_type.hpp>

#include <cstddef>
#include <memory>

namespace tagflow::detail::filters {

/// Items that lie side by side and do not change, with their type erased.
struct RawItems {
  const ElementType* type = nullptr;
  const std::byte* data = nullptr;
  std::size_t size = 0;
  /// Null if they are the host program's.
  std::shared_ptr<const void> owner{};
};

/// Throws std::out_of_range if they are not all there.
RawItems slice_of(const RawItems& items, std::size_t first, std::size_t count);

/// Copies both.
RawItems concatenate(const RawItems& first, const RawItems& second);

/// Numbers are sent from where they lie, and stay where they are received.
void save_items(ParcelWriter& writer, const RawItems& items);
RawItems load_items(ParcelReader& reader, const ElementType& type);

}  // namespace tagflow::detail::filters
