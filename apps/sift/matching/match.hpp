#pragma once

#include "sketch/point.hpp"

namespace tagflow::sift {

using sketch::Point;

/// Where one thing is seen in the first picture and in the second.
struct Match {
  Point from;
  Point to;

  bool operator==(const Match& other) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(from, to);
  }
};

}  // namespace tagflow::sift
