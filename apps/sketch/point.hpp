#pragma once

#include <compare>

namespace tagflow::sketch {

/// In pixels, with y going down.
struct Point {
  double x = 0;
  double y = 0;

  auto operator<=>(const Point& other) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(x, y);
  }
};

}  // namespace tagflow::sketch
