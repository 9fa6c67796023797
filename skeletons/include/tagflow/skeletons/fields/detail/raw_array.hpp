#pragma once

// An Array with its types erased. These functions take and return it by value: an array whose
// address never escapes stays in registers, and its checks are hoisted out of loops.

#include <tagflow/graph/box.hpp>
#include <tagflow/graph/buffer.hpp>

#include <cstddef>

namespace tagflow::detail {

struct ArrayStorage;

struct RawArray {
  std::byte* first = nullptr;
  Point extents{};
  /// In elements.
  Point strides{};
  /// Null if it only views a field, or has no elements.
  ArrayStorage* storage = nullptr;
  bool is_writable = false;
};

/// Of zeros. Throws std::length_error on an extent that is negative or beyond the limit.
RawArray make_array(Point extents, std::size_t element_bytes);
/// Throws std::length_error unless `elements` has just the size for those extents.
RawArray adopt_array(const Buffer& elements, Point extents, std::size_t element_bytes);
RawArray copy_array(RawArray array, std::size_t element_bytes);
void release_array(ArrayStorage* storage) noexcept;

// Each of these uses `array` up, unless it throws, and gives a writable one.

/// A copy with no gaps between its elements.
RawArray compact_array(RawArray array, std::size_t element_bytes);
/// Elements keep their positions, and new ones are zeros. Growth takes amortised constant time.
RawArray resize_array(RawArray array, Point extents, std::size_t element_bytes);
/// Large enough to have `position`. Throws std::out_of_range if that is negative.
RawArray grow_array(RawArray array, Point position, std::size_t dimensions,
                    std::size_t element_bytes);
/// As `make_array`, in the same memory if that will do.
RawArray reset_array(RawArray array, Point extents, std::size_t element_bytes);

inline std::size_t element_count(const Point& extents, std::size_t dimensions) {
  Coordinate count = 1;
  for (std::size_t side = 0; side < dimensions; ++side) {
    count *= extents[side];
  }
  return static_cast<std::size_t>(count);
}

/// A caller that knows the dimensions saves most of the work.
inline bool is_compact(const RawArray& array, std::size_t dimensions = most_dimensions) {
  Coordinate stride = 1;
  bool has_gaps = false;
  for (std::size_t side = dimensions; side-- > 0;) {
    has_gaps = has_gaps || (array.extents[side] > 1 && array.strides[side] != stride);
    stride *= array.extents[side];
  }
  return !has_gaps || stride == 0;
}

/// Its elements with no gaps. A large array shares them, and is then no longer writable.
Buffer share_elements(RawArray& array, std::size_t element_bytes);

[[noreturn]] void refuse_position(Point position, Point extents, std::size_t dimensions);
[[noreturn]] void refuse_dimension(std::size_t dimension, std::size_t dimensions);
[[noreturn]] void refuse_gaps();

}  // namespace tagflow::detail
