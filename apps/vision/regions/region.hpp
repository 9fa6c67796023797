#pragma once

#include <cstdint>
#include <vector>

#include "sketch/point.hpp"
#include "sketch/rectangle.hpp"

namespace tagflow::vision {

using sketch::Point;
using sketch::Rectangle;

/// Some pixels, as sums to which others can be added.
struct Region {
  std::int64_t area = 0;
  /// The sides of its pixels that touch no other of them, those around its holes included.
  std::int64_t perimeter = 0;
  Rectangle box;
  std::int64_t sum_of_x = 0;
  std::int64_t sum_of_y = 0;

  /// The pixels of row `y` from `left` up to, but without, `right`.
  static Region of_run(int left, int right, int y) noexcept {
    const std::int64_t length = right - left;
    return {.area = length,
            .perimeter = (2 * length) + 2,
            .box = {left, y, right, y + 1},
            .sum_of_x = length * (left + right - 1) / 2,
            .sum_of_y = length * y};
  }

  /// The caller takes off the perimeter whatever sides the two share.
  void add(const Region& other) noexcept {
    area += other.area;
    perimeter += other.perimeter;
    box = box.with(other.box);
    sum_of_x += other.sum_of_x;
    sum_of_y += other.sum_of_y;
  }

  /// The centre of the top left pixel is (0, 0).
  Point centroid() const noexcept {
    return {static_cast<double>(sum_of_x) / static_cast<double>(area),
            static_cast<double>(sum_of_y) / static_cast<double>(area)};
  }

  bool operator==(const Region& other) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(area, perimeter, box, sum_of_x, sum_of_y);
  }
};

using Regions = std::vector<Region>;

}  // namespace tagflow::vision
