#pragma once

#include <tagflow/graph/buffer.hpp>

#include <cstddef>

#include "sketch/edges.hpp"
#include "sketch/rectangle.hpp"

namespace tagflow::sift {

using sketch::Rectangle;

/// The most floats that a vector of this program holds, whatever the processor offers.
inline constexpr int widest_vector = 16;

/// The nearest column at or before `x` where a vector is aligned, in any Plane.
constexpr int aligned_column(int x) noexcept {
  return x & -widest_vector;
}

/// Grey levels from 0 to 255 in a rectangle, which keeps the coordinates that it has in the whole
/// picture. Copies share the samples.
///
/// No vector loop needs a tail: rows are padded to aligned columns, and by one more vector each
/// way. The padding may be read and written, and means nothing.
class Plane {
 public:
  Plane() = default;

  /// The samples are unspecified.
  explicit Plane(const Rectangle& area);

  const Rectangle& area() const noexcept { return area_; }

  /// The distance from a sample to the one below it.
  std::ptrdiff_t stride() const noexcept { return stride_; }

  const float* at(int x, int y) const noexcept {
    return samples_.view<float>().data() + index(x, y);
  }
  float* edit(int x, int y) { return samples_.edit<float>().data() + index(x, y); }

  /// A copy of the samples in `part`, which must lie in the area.
  Plane cropped(const Rectangle& part) const;

  /// Fills what lies outside `inside` with its mirror image, in which the edge is not repeated.
  void mirror_around(const Rectangle& inside);

  /// The same, with copies of the nearest sample.
  void extend_around(const Rectangle& inside);

  template <class Archive>
  void serialize(Archive& archive) {
    archive(area_, first_column_, stride_, samples_);
  }

 private:
  std::ptrdiff_t index(int x, int y) const noexcept {
    return ((y - area_.top) * stride_) + (x - first_column_);
  }

  void fill_around(const Rectangle& inside, sketch::EdgeRule rule);

  Rectangle area_;
  /// Where a row's padding begins.
  int first_column_ = 0;
  std::ptrdiff_t stride_ = 0;
  Buffer samples_;
};

}  // namespace tagflow::sift
