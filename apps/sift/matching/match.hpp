#pragma once

namespace tagflow::sift {

struct Point {
  double x = 0;
  double y = 0;

  auto operator<=>(const Point& other) const = default;
};

/// Where one thing is seen in the first picture and in the second.
struct Match {
  Point from;
  Point to;

  bool operator==(const Match& other) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(from.x, from.y, to.x, to.y);
  }
};

}  // namespace tagflow::sift
