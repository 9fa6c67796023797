#pragma once

// Lanes are held in parts that each fill a register. A part is a vector of the compiler's, or for a
// single lane a plain number, and one expression serves for both. Parts are passed by reference,
// since how a vector is passed by value depends on the instruction set.

#include <tagflow/skeletons/filters/detail/element_type.hpp>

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

/// What comparing two T gives in a lane: all bits set, or none.
template <class T>
using Truth =
    std::tuple_element_t<std::bit_width(sizeof(T)) - 1,
                         std::tuple<std::int8_t, std::int16_t, std::int32_t, std::int64_t>>;

/// Calls `action(part)` for each part's number, unrolled, so that all can stay in registers.
template <class Shape, class Action>
void for_each_part(Action action) {
  [&]<std::size_t... parts>(std::index_sequence<parts...>) {
    (action(parts), ...);
  }(std::make_index_sequence<Shape::parts>());
}

template <class From, class To>
void convert_part(const From& from, To& to) {
  if constexpr (std::is_arithmetic_v<From>) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number, not a character.
    to = static_cast<To>(from);
  } else {
    to = __builtin_convertvector(from, To);
  }
}

template <class Comparison, class To>
void store_truth(const Comparison& comparison, To& to) {
  if constexpr (std::is_same_v<Comparison, bool>) {
    to = comparison ? -1 : 0;
  } else {
    convert_part(comparison, to);
  }
}

}  // namespace tagflow::detail::filters
