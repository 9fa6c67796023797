#pragma once

#include <tagflow/graph/tag.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace tagflow::detail {

using Coordinate = std::int64_t;

inline constexpr std::size_t most_dimensions = Index::most_dimensions;

/// No position lies at or beyond this. It stands for the extent of what is still growing, and is
/// small enough for the product of any two coordinates.
inline constexpr Coordinate endless = Coordinate{1} << 31;

/// A position, or extents. Dimensions that are not used have position 0 and extent 1.
using Point = std::array<Coordinate, most_dimensions>;

struct Interval {
  Coordinate begin = 0;
  Coordinate end = 1;

  bool operator==(const Interval&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(begin, end);
  }
};

constexpr Coordinate length(Interval interval) {
  return std::max<Coordinate>(interval.end - interval.begin, 0);
}

constexpr Interval overlap(Interval left, Interval right) {
  return {std::max(left.begin, right.begin), std::min(left.end, right.end)};
}

/// An interval in each dimension: of an array's positions, or of a node's instances.
using Box = std::array<Interval, most_dimensions>;

inline constexpr Box empty_box{Interval{0, 0}};

constexpr bool is_empty(const Box& box) {
  return std::ranges::any_of(box, [](Interval side) { return side.end <= side.begin; });
}

/// Saturates, for boxes of several endless sides.
constexpr Coordinate volume(const Box& box) {
  Coordinate product = 1;
  for (const Interval side : box) {
    if (__builtin_mul_overflow(product, length(side), &product)) {
      product = INT64_MAX;
    }
  }
  return product;
}

constexpr Box overlap(Box left, const Box& right) {
  for (std::size_t side = 0; side < most_dimensions; ++side) {
    left[side] = overlap(left[side], right[side]);
  }
  return left;
}

constexpr bool contains(const Box& outer, const Box& inner) {
  return overlap(outer, inner) == inner;
}

/// From the origin to `extents`.
constexpr Box box_of_extents(const Point& extents) {
  return {{{0, extents[0]}, {0, extents[1]}, {0, extents[2]}, {0, extents[3]}}};
}

constexpr Box box_at(const Point& point) {
  Box box;
  for (std::size_t side = 0; side < most_dimensions; ++side) {
    box[side] = {point[side], point[side] + 1};
  }
  return box;
}

constexpr Point first_point(const Box& box) {
  return {box[0].begin, box[1].begin, box[2].begin, box[3].begin};
}

constexpr Point lengths(const Box& box) {
  return {length(box[0]), length(box[1]), length(box[2]), length(box[3])};
}

/// Moves `point` on through `box`, the last dimension fastest. Returns false at the end.
constexpr bool advance_in(const Box& box, Point& point) {
  for (std::size_t side = most_dimensions; side-- > 0;) {
    if (++point[side] < box[side].end) {
      return true;
    }
    point[side] = box[side].begin;
  }
  return false;
}

}  // namespace tagflow::detail
