#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <type_traits>

namespace tagflow::media {

/// A rectangle of samples that something else owns. Like a span, it is passed by value, and it
/// permits writing unless `Sample` is const.
template <class Sample>
class PlaneView {
 public:
  PlaneView(Sample* data, int width, int height, std::size_t stride) noexcept
      : data_(data), width_(width), height_(height), stride_(stride) {}

  /// The top left sample.
  Sample* data() const noexcept { return data_; }
  int width() const noexcept { return width_; }
  int height() const noexcept { return height_; }
  /// The distance from the start of one row to the start of the next, in samples.
  std::size_t stride() const noexcept { return stride_; }

  /// Row `y`, without any padding. Requires 0 <= y < height().
  std::span<Sample> row(int y) const noexcept {
    return {data_ + (static_cast<std::size_t>(y) * stride_), static_cast<std::size_t>(width_)};
  }

  /// The sample in column `x` of row `y`. Both must lie inside the plane.
  Sample& operator()(int x, int y) const noexcept { return row(y)[static_cast<std::size_t>(x)]; }

  void fill(Sample value) const noexcept
    requires(!std::is_const_v<Sample>)
  {
    for (int y = 0; y < height_; ++y) {
      std::ranges::fill(row(y), value);
    }
  }

 private:
  Sample* data_;
  int width_;
  int height_;
  std::size_t stride_;
};

}  // namespace tagflow::media
