#include "sift/detection/plane.hpp"

#include <algorithm>

namespace tagflow::sift {
namespace {

std::ptrdiff_t stride_for(int first_column, int right) {
  const int vectors = ((aligned_column(right - 1) - first_column) / widest_vector) + 2;
  // With an odd number of cache lines to a row, a column is spread over all sets of the cache.
  return std::ptrdiff_t{vectors | 1} * widest_vector;
}

}  // namespace

Plane::Plane(const Rectangle& area)
    : area_(area),
      first_column_(aligned_column(area.left) - widest_vector),
      stride_(stride_for(first_column_, area.right)),
      samples_(static_cast<std::size_t>(stride_ * area.height()) * sizeof(float)) {
  // Stale bytes could be denormal numbers, which some processors multiply a hundred times slower.
  float* row = edit(first_column_, area.top);
  for (int y = area.top; y < area.bottom; ++y, row += stride_) {
    std::fill(row, row + (area.left - first_column_), 0.0F);
    std::fill(row + (area.right - first_column_), row + stride_, 0.0F);
  }
}

Plane Plane::cropped(const Rectangle& part) const {
  Plane copy(part);
  for (int y = part.top; y < part.bottom; ++y) {
    std::copy_n(at(part.left, y), part.width(), copy.edit(part.left, y));
  }
  return copy;
}

void Plane::mirror_around(const Rectangle& inside) {
  fill_around(inside, sketch::mirrored);
}

void Plane::extend_around(const Rectangle& inside) {
  fill_around(inside, sketch::nearest);
}

void Plane::fill_around(const Rectangle& inside, sketch::EdgeRule rule) {
  const Rectangle known = area_.within(inside);
  for (int x = area_.left; x < area_.right; ++x) {
    if (x < known.left || x >= known.right) {
      float* column = edit(x, known.top);
      const float* source = at(rule(x, inside.left, inside.right), known.top);
      for (std::ptrdiff_t row = 0; row < known.height(); ++row) {
        column[row * stride_] = source[row * stride_];
      }
    }
  }
  for (int y = area_.top; y < area_.bottom; ++y) {
    if (y < known.top || y >= known.bottom) {
      float* row = edit(area_.left, y);
      std::copy_n(at(area_.left, rule(y, inside.top, inside.bottom)), area_.width(), row);
    }
  }
}

}  // namespace tagflow::sift
