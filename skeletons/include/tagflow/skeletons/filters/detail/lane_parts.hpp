#pragma once

// Lanes are held in parts that each fill a register. A part is a vector of the compiler's, or for a
// single lane a plain number, and one expression serves for both. Parts are passed by reference,
// since how a vector is passed by value depends on the instruction set.

#include <tagflow/skeletons/filters/detail/element_type.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

namespace tagflow::detail::filters {

template <std::size_t all_lanes, std::size_t lanes_a_part>
struct ShapeOfLanes {
  static constexpr std::size_t width = lanes_a_part;
  static constexpr std::size_t parts = all_lanes / lanes_a_part;
};

using OneLane = ShapeOfLanes<1, 1>;
/// For registers of 128 bits, and of 256.
using NarrowLanes = ShapeOfLanes<lane_count, 4>;
using WideLanes = ShapeOfLanes<lane_count, 8>;

template <class T, std::size_t width>
struct PartOfLanes {
  using Type [[gnu::vector_size(sizeof(T) * width)]] = T;
};

template <class T>
struct PartOfLanes<T, 1> {
  using Type = T;
};

template <class T, class Shape>
using Part = typename PartOfLanes<T, Shape::width>::Type;

template <std::size_t bytes>
using SignedOfSize =
    std::tuple_element_t<std::bit_width(bytes) - 1,
                         std::tuple<std::int8_t, std::int16_t, std::int32_t, std::int64_t>>;

/// What comparing two T gives in a lane: all bits set, or none.
template <class T>
using Truth = SignedOfSize<sizeof(T)>;

/// Calls `action(part)` for each part's number, unrolled, so that all can stay in registers.
template <class Shape, class Action>
void for_each_part(Action action) {
  [&]<std::size_t... parts>(std::index_sequence<parts...>) {
    (action(parts), ...);
  }(std::make_index_sequence<Shape::parts>());
}

template <class T, class To>
void fill_part(T number, To& to) {
  if constexpr (std::is_arithmetic_v<To>) {
    to = number;
  } else {
    // In any other form, g++ builds it lane by lane before it learns that it may use AVX2.
    [&]<std::size_t... lanes>(std::index_sequence<lanes...>) {
      const typename PartOfLanes<T, 4>::Type first{number};
      to = __builtin_shufflevector(first, first, (0 * lanes)...);
    }(std::make_index_sequence<sizeof(To) / sizeof(T)>());
  }
}

/// Whether a conversion between the two has no instruction of its own, and had better go by an
/// integer of twice the size of `Small`.
template <class Small, class Other>
inline constexpr bool is_far_below =
    sizeof(Small) < 4 && (sizeof(Other) > 2 * sizeof(Small) || std::is_floating_point_v<Other>);

template <class Shape, class From, class To>
void convert_part(const Part<From, Shape>& from, Part<To, Shape>& to) {
  if constexpr (Shape::width == 1) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number, not a character.
    to = static_cast<To>(from);
  } else if constexpr (is_far_below<From, To> || is_far_below<To, From>) {
    using Step = SignedOfSize<2 * std::min(sizeof(From), sizeof(To))>;
    Part<Step, Shape> between{};
    convert_part<Shape, From, Step>(from, between);
    convert_part<Shape, Step, To>(between, to);
  } else {
    to = __builtin_convertvector(from, Part<To, Shape>);
  }
}

template <class Comparison, class To>
void store_truth(const Comparison& comparison, To& to) {
  if constexpr (std::is_same_v<Comparison, bool>) {
    to = comparison ? -1 : 0;
  } else {
    to = __builtin_convertvector(comparison, To);
  }
}

}  // namespace tagflow::detail::filters
