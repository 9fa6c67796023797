#pragma once

#include <algorithm>

// What lies beyond a picture's edge. For any position along one side, each gives the one from
// `first` up to `end` whose pixel stands for it.

namespace tagflow::sketch {

using EdgeRule = int (*)(int position, int first, int end);

/// The edge itself is not repeated.
inline int mirrored(int position, int first, int end) noexcept {
  const int last = end - 1;
  if (first == last) {
    return first;
  }
  // A margin may be wider than the picture.
  while (position < first || position > last) {
    position = (2 * (position < first ? first : last)) - position;
  }
  return position;
}

inline int nearest(int position, int first, int end) noexcept {
  return std::clamp(position, first, end - 1);
}

}  // namespace tagflow::sketch
