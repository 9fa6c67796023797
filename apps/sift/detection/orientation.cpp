#include "sift/detection/orientation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sift/detection/orientation.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

#include "sift/detection/gradients-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tagflow::sift::HWY_NAMESPACE {
namespace {

constexpr std::size_t bins = 36;
constexpr float share_of_peak = 0.8F;

/// The window's sigma, in the keypoint's. Its radius is three of those.
constexpr double window_sigmas = 1.5;

/// Support by direction, which goes round.
struct Histogram {
  std::array<float, bins> support{};

  float beside(std::size_t bin, int distance) const {
    return support[(bin + bins + static_cast<std::size_t>(distance)) % bins];
  }
};

Histogram count_directions(const BlurredTile& blurred, const OctavePoint& point) {
  const double fading = window_sigmas * point.sigma;
  GradientWindow window(blurred, point.nearest, static_cast<int>(std::lround(3 * fading)), fading);
  // Neighbours often fall in one bin. With a sum each, they do not wait for each other.
  std::array<std::array<float, 4>, bins + 1> sums{};
  const auto whole_row = [area = window.area()](int /*y*/) {
    return std::pair(area.left, area.right);
  };
  window.measure(whole_row, [&sums](const Gradients& gradients) HWY_ATTR {
    std::array<std::int32_t, Gradients::capacity> nearest_bins;
    for (std::size_t i = 0; i < gradients.count; i += simd::Lanes(FloatTag())) {
      store(whole_part((load(&gradients.direction[i]) * all(bins)) + all(0.5F)), &nearest_bins[i]);
    }
    for (std::size_t i = 0; i < gradients.count; ++i) {
      sums[static_cast<std::size_t>(nearest_bins[i])][i % 4] += gradients.strength[i];
    }
  });
  Histogram histogram;
  for (std::size_t bin = 0; bin < sums.size(); ++bin) {
    histogram.support[bin % bins] += (sums[bin][0] + sums[bin][1]) + (sums[bin][2] + sums[bin][3]);
  }
  return histogram;
}

Histogram smoothed(const Histogram& rough) {
  Histogram smooth;
  for (std::size_t bin = 0; bin < bins; ++bin) {
    const float near = rough.beside(bin, -1) + rough.beside(bin, 1);
    const float far = rough.beside(bin, -2) + rough.beside(bin, 2);
    smooth.support[bin] = (6 * rough.support[bin]) + (4 * near) + far;
  }
  return smooth;
}

void add_oriented(const BlurredTile& blurred, OctavePoint point, std::vector<OctavePoint>& points) {
  const Histogram histogram = smoothed(count_directions(blurred, point));
  const float enough = share_of_peak * std::ranges::max(histogram.support);
  for (std::size_t bin = 0; bin < bins; ++bin) {
    const float before = histogram.beside(bin, -1);
    const float here = histogram.support[bin];
    const float after = histogram.beside(bin, 1);
    // A peak that falls right between two bins, as in a drawing, goes to the first.
    if (here >= enough && here > before && here >= after) {
      const float top_of_parabola = (after - before) / (2 * ((here - before) + (here - after)));
      const float turns = (static_cast<float>(bin) + top_of_parabola) / bins;
      point.direction = std::fmod(turns + 1, 1.0F);
      points.push_back(point);
    }
  }
}

}  // namespace
}  // namespace tagflow::sift::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagflow::sift {

HWY_EXPORT(add_oriented);

PointSet<OctavePoint> orient(PointSet<OctavePoint> set) {
  for (const OctavePoint& point : std::exchange(set.points, {})) {
    HWY_DYNAMIC_DISPATCH(add_oriented)(set.blurred, point, set.points);
  }
  return set;
}

}  // namespace tagflow::sift
#endif
