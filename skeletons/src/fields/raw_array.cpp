#include <tagflow/skeletons/fields/detail/raw_array.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tagflow/graph/piece.hpp>
#include <tagflow/graph/pooled.hpp>

#include <algorithm>
#include <cstring>
#include <span>
#include <stdexcept>

namespace tagflow::detail {

/// A small array's elements follow this in one pooled block. All its room outside the extents holds
/// zeros.
struct alignas(std::max_align_t) ArrayStorage {
  Point room{};
  std::size_t block_bytes = 0;
  Buffer elements{};
};

namespace {

constexpr std::size_t most_pooled_bytes = 2048 - sizeof(ArrayStorage);

std::string spell_point(const Point& point, std::size_t dimensions) {
  return fmt::format("[{}]", fmt::join(std::span(point).first(dimensions), "]["));
}

std::size_t bytes_for(const Point& extents, std::size_t element_bytes) {
  for (const Coordinate extent : extents) {
    if (extent < 0 || extent >= endless) {
      throw std::length_error(
          fmt::format("an extent of {} is outside the limits of 0 and {}", extent, endless - 1));
    }
  }
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(volume(box_of_extents(extents)), element_bytes, &bytes)) {
    throw std::bad_alloc();
  }
  return bytes;
}

RawArray with_storage(const Point& room, std::size_t pooled_bytes, Buffer elements) {
  const std::size_t block_bytes = sizeof(ArrayStorage) + pooled_bytes;
  auto* storage =
      new (take_block(block_bytes)) ArrayStorage{room, block_bytes, std::move(elements)};
  return {.first = reinterpret_cast<std::byte*>(storage + 1),
          .extents = room,
          .strides = strides_of(box_of_extents(room)),
          .storage = storage,
          .is_writable = true};
}

/// Its elements are unspecified.
RawArray allocate_array(const Point& room, std::size_t element_bytes) {
  const std::size_t bytes = bytes_for(room, element_bytes);
  if (bytes <= most_pooled_bytes) {
    return with_storage(room, bytes, {});
  }
  RawArray array = with_storage(room, 0, Buffer(bytes));
  array.first = array.storage->elements.edit().data();
  return array;
}

bool fits_within(const Point& inner, const Point& outer) {
  return std::ranges::equal(inner, outer, std::less_equal());
}

/// Twice the room where it grows, so that it need not move each time.
Point room_to_grow(const RawArray& array, const Point& extents) {
  Point room = extents;
  for (std::size_t side = 0; side < most_dimensions; ++side) {
    const Coordinate had = array.storage != nullptr ? array.storage->room[side] : 0;
    if (extents[side] >= array.extents[side] && extents[side] < endless) {
      const Coordinate wanted = extents[side] > had ? std::min(2 * had, endless - 1) : had;
      room[side] = std::max(extents[side], wanted);
    }
  }
  return room;
}

}  // namespace

RawArray make_array(Point extents, std::size_t element_bytes) {
  const RawArray array = allocate_array(extents, element_bytes);
  std::memset(array.first, 0, bytes_for(extents, element_bytes));
  return array;
}

RawArray adopt_array(const Buffer& elements, Point extents, std::size_t element_bytes) {
  if (const std::size_t bytes = bytes_for(extents, element_bytes); elements.size() != bytes) {
    throw std::length_error(
        fmt::format("an array of {} bytes cannot adopt a buffer of {}", bytes, elements.size()));
  }
  RawArray array = with_storage(extents, 0, elements);
  array.first = const_cast<std::byte*>(elements.view().data());
  array.is_writable = false;
  return array;
}

RawArray copy_array(RawArray array, std::size_t element_bytes) {
  const RawArray copy = allocate_array(array.extents, element_bytes);
  copy_elements({array.first, array.strides}, {copy.first, copy.strides}, array.extents,
                element_bytes);
  return copy;
}

void release_array(ArrayStorage* storage) noexcept {
  if (storage != nullptr) {
    const std::size_t block_bytes = storage->block_bytes;
    std::destroy_at(storage);
    give_block(storage, block_bytes);
  }
}

RawArray compact_array(RawArray array, std::size_t element_bytes) {
  const RawArray copy = copy_array(array, element_bytes);
  release_array(array.storage);
  return copy;
}

RawArray resize_array(RawArray array, Point extents, std::size_t element_bytes) {
  if (array.is_writable && fits_within(array.extents, extents) &&
      fits_within(extents, array.storage->room)) {
    array.extents = extents;
    return array;
  }
  RawArray resized = make_array(room_to_grow(array, extents), element_bytes);
  resized.extents = extents;
  copy_elements({array.first, array.strides}, {resized.first, resized.strides},
                lengths(overlap(box_of_extents(array.extents), box_of_extents(extents))),
                element_bytes);
  release_array(array.storage);
  return resized;
}

RawArray grow_array(RawArray array, Point position, std::size_t dimensions,
                    std::size_t element_bytes) {
  if (std::ranges::min(position) < 0 || std::ranges::max(position) >= endless - 1) {
    throw std::out_of_range(
        fmt::format("an array cannot grow to have position {}", spell_point(position, dimensions)));
  }
  Point extents = array.extents;
  for (std::size_t side = 0; side < most_dimensions; ++side) {
    extents[side] = std::max(extents[side], position[side] + 1);
  }
  return resize_array(array, extents, element_bytes);
}

RawArray reset_array(RawArray array, Point extents, std::size_t element_bytes) {
  if (!array.is_writable || !is_compact(array) || !fits_within(extents, array.storage->room)) {
    const RawArray fresh = make_array(extents, element_bytes);
    release_array(array.storage);
    return fresh;
  }
  std::memset(array.first, 0, bytes_for(array.extents, element_bytes));
  array.extents = extents;
  return array;
}

Buffer share_elements(RawArray& array, std::size_t element_bytes) {
  const Box frame = box_of_extents(array.extents);
  if (array.storage != nullptr && !array.storage->elements.empty() && is_compact(array)) {
    array.is_writable = false;
    return array.storage->elements.slice(0, bytes_for(array.extents, element_bytes));
  }
  Buffer elements = room_for(frame, element_bytes);
  copy_elements({array.first, array.strides}, {elements.edit().data(), strides_of(frame)},
                array.extents, element_bytes);
  return elements;
}

void refuse_position(Point position, Point extents, std::size_t dimensions) {
  throw std::out_of_range(fmt::format("position {} is outside an array of extents {}",
                                      spell_point(position, dimensions),
                                      spell_point(extents, dimensions)));
}

void refuse_dimension(std::size_t dimension, std::size_t dimensions) {
  throw std::out_of_range(fmt::format("an array has no dimension {}; its last is {}",
                                      static_cast<std::ptrdiff_t>(dimension), dimensions - 1));
}

void refuse_gaps() {
  throw std::logic_error("this array's elements have gaps between them; view a copy of it");
}

}  // namespace tagflow::detail
