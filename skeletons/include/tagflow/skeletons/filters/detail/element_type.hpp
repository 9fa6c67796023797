#pragma once

#include <tagflow/graph/buffer.hpp>
#include <tagflow/graph/byte_size.hpp>
#include <tagflow/graph/sendable.hpp>
#include <tagflow/skeletons/filters/detail/namespaces.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <type_traits>
#include <typeinfo>
#include <utility>

namespace tagflow::detail::filters {

/// How many firings a SIMD filter makes at once.
inline constexpr std::size_t lane_count = 16;

template <class T>
concept LaneNumber = (std::integral<T> && !std::same_as<T, bool> && sizeof(T) <= 8) ||
                     std::same_as<T, float> || std::same_as<T, double>;

/// Equal runs of items, whose starts lie a pitch apart.
struct Runs {
  std::size_t length = 0;
  std::size_t count = 1;
  std::size_t from_pitch = 0;
  std::size_t to_pitch = 0;
};

/// What compiled code can do with the items on a tape. There is one for each C++ type.
/// Where a function has a `to`, that is raw memory.
struct ElementType {
  const std::type_info* identity = nullptr;
  std::size_t size = 0;
  /// Its bytes are all there is to it.
  bool is_plain = false;
  /// If not, `copy` moves, so an item can be read only once.
  bool is_copyable = false;
  /// For a number: the type that holds one for each lane.
  const ElementType* in_lanes = nullptr;

  void (*copy)(const std::byte* from, std::byte* to, const Runs& runs) = nullptr;
  void (*move)(std::byte* from, std::byte* to, std::size_t count) = nullptr;
  void (*destroy)(std::byte* items, std::size_t count) = nullptr;
  std::size_t (*bytes_held)(const std::byte* items, std::size_t count) = nullptr;
  /// For one item. Both are null unless the type is sendable.
  void (*save)(ParcelWriter& writer, const std::byte* item) = nullptr;
  void (*load)(ParcelReader& reader, std::byte* to) = nullptr;
};

template <class T>
void copy_runs(const std::byte* from, std::byte* to, const Runs& runs) {
  const auto* source = reinterpret_cast<const T*>(from);
  auto* target = reinterpret_cast<T*>(to);
  const auto [length, count, from_pitch, to_pitch] = runs;
  if constexpr (std::is_trivially_copyable_v<T>) {
    // A round-robin mostly deals single items, which are not worth a call each.
    if (length == 1) {
      for (std::size_t run = 0; run < count; ++run) {
        std::memcpy(to + (run * to_pitch * sizeof(T)), source + (run * from_pitch), sizeof(T));
      }
      return;
    }
  }
  for (std::size_t run = 0; run < count; ++run) {
    const T* first = source + (run * from_pitch);
    if constexpr (std::copy_constructible<T>) {
      std::uninitialized_copy_n(first, length, target + (run * to_pitch));
    } else {
      std::uninitialized_move_n(const_cast<T*>(first), length, target + (run * to_pitch));
    }
  }
}

template <class T>
std::size_t bytes_held_by(const std::byte* items, std::size_t count) {
  if constexpr (std::is_arithmetic_v<T>) {
    return count * sizeof(T);
  } else {
    std::size_t bytes = 0;
    for (const T& item : std::span(reinterpret_cast<const T*>(items), count)) {
      bytes += tagflow::byte_size(item);
    }
    return bytes;
  }
}

template <class T>
constexpr ElementType describe_storage() {
  static_assert(alignof(T) <= Buffer::alignment,
                "tagflow: a filter's items may be aligned to 64 bytes at most");
  return {.identity = &typeid(T),
          .size = sizeof(T),
          .is_plain = std::is_trivially_copyable_v<T> && std::copy_constructible<T>,
          .is_copyable = std::copy_constructible<T>,
          .copy = &copy_runs<T>,
          .move =
              [](std::byte* from, std::byte* to, std::size_t count) {
                std::uninitialized_move_n(reinterpret_cast<T*>(from), count,
                                          reinterpret_cast<T*>(to));
              },
          .destroy = [](std::byte* items,
                        std::size_t count) { std::destroy_n(reinterpret_cast<T*>(items), count); },
          .bytes_held = &bytes_held_by<T>};
}

template <LaneNumber T>
inline constexpr ElementType lanes_type_of = describe_storage<std::array<T, lane_count>>();

template <class T>
constexpr ElementType describe_element_type() {
  ElementType type = describe_storage<T>();
  if constexpr (LaneNumber<T>) {
    type.in_lanes = &lanes_type_of<T>;
  }
  if constexpr (sendable<T>) {
    type.save = [](ParcelWriter& writer, const std::byte* item) {
      writer(*reinterpret_cast<const T*>(item));
    };
    type.load = [](ParcelReader& reader, std::byte* to) {
      T item{};
      reader(item);
      std::construct_at(reinterpret_cast<T*>(to), std::move(item));
    };
  }
  return type;
}

template <class T>
inline constexpr ElementType element_type_of = describe_element_type<T>();

}  // namespace tagflow::detail::filters
