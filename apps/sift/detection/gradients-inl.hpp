// Highway has this read once for each instruction set, so it needs Highway's kind of guard.
#if defined(TAGFLOW_SIFT_GRADIENTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TAGFLOW_SIFT_GRADIENTS_INL
#undef TAGFLOW_SIFT_GRADIENTS_INL
#else
#define TAGFLOW_SIFT_GRADIENTS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>

#include "sift/detection/refinement.hpp"
#include "sift/detection/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tagflow::sift::HWY_NAMESPACE {

/// The direction of (x, y) in turns, from 0 to 1, to within 0.01 degrees.
HWY_INLINE Floats direction_of(Floats x, Floats y) {
  const Floats across = simd::Abs(x);
  const Floats down = simd::Abs(y);
  const Floats longer = simd::Max(simd::Max(across, down), all(std::numeric_limits<float>::min()));
  const Floats tangent = simd::Min(across, down) / longer;
  // The odd polynomial of degree 7 with the least worst relative error against the arctangent, up
  // to 1.
  const Floats square = tangent * tangent;
  const Floats low_terms = all(0.15912118F) - (all(0.05185404F) * square);
  const Floats high_terms = all(0.024761154F) - (all(0.0070548079F) * square);
  Floats turns = (low_terms * tangent) + (high_terms * (square * square * tangent));
  turns = simd::IfThenElse(down > across, all(0.25F) - turns, turns);
  turns = simd::IfThenElse(x < all(0), all(0.5F) - turns, turns);
  return simd::IfThenElse(y < all(0), all(1) - turns, turns);
}

/// Gradients of a window, in the order of their pixels. Positions count from its centre.
/// Past `count`, up to a whole vector may be read, and means nothing.
struct Gradients {
  /// They stay in the nearest cache.
  static constexpr std::size_t capacity = 384;
  using Column = std::array<float, capacity>;

  alignas(64) Column x;
  Column y;
  Column strength;
  Column direction;
  std::size_t count = 0;
};

/// Measures the gradients in a square around a keypoint, weaker with their distance from it.
///
/// Windows seldom overlap, so measuring each costs less than measuring whole layers would. Rows are
/// first put end to end, so that the costly steps work on full vectors.
class GradientWindow {
 public:
  /// `fading` is the sigma of the weights. `radius` is at most the largest descriptor's.
  GradientWindow(const BlurredTile& blurred, const Sample& centre, int radius, double fading)
      : centre_(blurred.layer(centre.layer).at(centre.x, centre.y)),
        stride_(blurred.layer(centre.layer).stride()) {
    const Rectangle inner = blurred.tile.octave.bounds.grown(-1);
    area_ = Rectangle{0, 0, 1, 1}.grown(radius).within({inner.left - centre.x, inner.top - centre.y,
                                                        inner.right - centre.x,
                                                        inner.bottom - centre.y});
    // From one square to the next is an odd number, so one exponential gives all the weights.
    const double first_ratio = std::exp(-1 / (2 * fading * fading));
    double weight = 1;
    double ratio = first_ratio;
    for (int distance = 0; distance <= radius; ++distance) {
      weights_[slot_of(distance)] = static_cast<float>(weight);
      weights_[slot_of(-distance)] = static_cast<float>(weight);
      weight *= ratio;
      ratio *= first_ratio * first_ratio;
    }
  }

  /// The part of the square where the octave has gradients.
  const Rectangle& area() const noexcept { return area_; }

  /// Calls `use` with the gradients of a few rows at a time. `columns_of(y)` gives the first column
  /// to measure in a row of the area, and the one after the last.
  template <std::invocable<int> ColumnsOf, std::invocable<const Gradients&> Use>
  HWY_INLINE void measure(const ColumnsOf& columns_of, const Use& use) {
    for (int y = area_.top; y < area_.bottom;) {
      gradients_.count = 0;
      for (; y < area_.bottom && gradients_.count + weights_.size() < Gradients::capacity; ++y) {
        const auto [left, right] = columns_of(y);
        add_row(y, left, right);
      }
      make_polar();
      use(gradients_);
    }
  }

 private:
  static std::size_t slot_of(int position) {
    const int slot = position + largest_descriptor_radius;
    return static_cast<std::size_t>(slot);
  }

  HWY_INLINE void add_row(int y, int left, int right) {
    const std::ptrdiff_t stride = stride_;
    const float* row = centre_ + (y * stride);
    const Floats row_weight = all(weights_[slot_of(y)]);
    Floats columns = simd::Iota(FloatTag(), 0) + all(static_cast<float>(left));
    std::size_t next = gradients_.count;
    gradients_.count += static_cast<std::size_t>(std::max(right - left, 0));
    for (int x = left; x < right; x += lanes(), next += simd::Lanes(FloatTag())) {
      store(load(row + x + 1) - load(row + x - 1), &across_[next]);
      store(load(row + x + stride) - load(row + x - stride), &down_[next]);
      store(load(&weights_[slot_of(x)]) * row_weight, &gradients_.strength[next]);
      store(columns, &gradients_.x[next]);
      store(all(static_cast<float>(y)), &gradients_.y[next]);
      columns += all(static_cast<float>(lanes()));
    }
  }

  HWY_INLINE void make_polar() {
    const std::size_t count = gradients_.count;
    for (Gradients::Column* column :
         {&across_, &down_, &gradients_.strength, &gradients_.x, &gradients_.y}) {
      store(all(0), &(*column)[count]);
    }
    for (std::size_t i = 0; i < count; i += simd::Lanes(FloatTag())) {
      const Floats across = load(&across_[i]);
      const Floats down = load(&down_[i]);
      const Floats length = simd::Sqrt((across * across) + (down * down));
      store(load(&gradients_.strength[i]) * length, &gradients_.strength[i]);
      store(direction_of(across, down), &gradients_.direction[i]);
    }
  }

  Gradients gradients_;
  alignas(64) Gradients::Column across_;
  Gradients::Column down_;
  const float* centre_;
  std::ptrdiff_t stride_;
  Rectangle area_;
  std::array<float, (2 * largest_descriptor_radius) + widest_vector> weights_{};
};

}  // namespace tagflow::sift::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
