#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace tagflow::sketch {

/// The pixels from `left` and `top` up to, but without, `right` and `bottom`.
struct Rectangle {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  int width() const noexcept { return right - left; }
  int height() const noexcept { return bottom - top; }

  bool is_empty() const noexcept { return right <= left || bottom <= top; }

  std::size_t area() const noexcept {
    return is_empty() ? 0 : static_cast<std::size_t>(width()) * static_cast<std::size_t>(height());
  }

  bool contains(int x, int y) const noexcept {
    return x >= left && x < right && y >= top && y < bottom;
  }

  /// With `margin` more pixels on each side, or fewer if it is negative.
  Rectangle grown(int margin) const noexcept {
    return {left - margin, top - margin, right + margin, bottom + margin};
  }

  Rectangle within(const Rectangle& bounds) const noexcept {
    return {std::max(left, bounds.left), std::max(top, bounds.top), std::min(right, bounds.right),
            std::min(bottom, bounds.bottom)};
  }

  /// The smallest that holds both. An empty one counts for nothing.
  Rectangle with(const Rectangle& other) const noexcept {
    if (is_empty() || other.is_empty()) {
      return is_empty() ? other : *this;
    }
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }

  Rectangle scaled(int factor) const noexcept {
    return {factor * left, factor * top, factor * right, factor * bottom};
  }

  bool operator==(const Rectangle& other) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(left, top, right, bottom);
  }
};

/// Cuts `whole` into the fewest rows and columns of nearly equal rectangles whose sides are at most
/// `side`.
std::vector<Rectangle> cut_up(const Rectangle& whole, int side);

}  // namespace tagflow::sketch
