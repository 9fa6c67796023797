#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "vision/operators/neighbourhoods.hpp"
#include "vision/operators/padding.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vision/operators/order_statistics.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tagflow::vision::HWY_NAMESPACE {
namespace {

namespace simd = hwy::HWY_NAMESPACE;

using PixelTag = simd::CappedTag<std::uint8_t, widest_vector>;
using Pixels = simd::Vec<PixelTag>;

HWY_INLINE int lanes() {
  return static_cast<int>(simd::Lanes(PixelTag()));
}

HWY_INLINE Pixels load(const std::uint8_t* pixels) {
  return simd::LoadU(PixelTag(), pixels);
}

/// Of the pixels within `radius` steps of `centre`.
HWY_INLINE Pixels extreme_of(const std::uint8_t* centre, int radius, std::ptrdiff_t step,
                             bool wants_brightest) {
  Pixels extreme = load(centre - (radius * step));
  for (int distance = 1 - radius; distance <= radius; ++distance) {
    const Pixels next = load(centre + (distance * step));
    extreme = wants_brightest ? simd::Max(extreme, next) : simd::Min(extreme, next);
  }
  return extreme;
}

media::Frame take_extremes(const media::Frame& grey, int radius, bool wants_brightest) {
  const int width = grey.format().width;
  const PaddedSource source(grey, radius, Border::repeated);
  PaddedTarget target(grey.format());
  std::vector<std::uint8_t> of_columns(static_cast<std::size_t>(source.stride()));
  std::uint8_t* const of_column = of_columns.data() + radius;
  for (int y = 0; y < grey.format().height; ++y) {
    for (int x = -radius; x < width + radius; x += lanes()) {
      simd::StoreU(extreme_of(source.row(y) + x, radius, source.stride(), wants_brightest),
                   PixelTag(), of_column + x);
    }
    for (int x = 0; x < width; x += lanes()) {
      simd::StoreU(extreme_of(of_column + x, radius, 1, wants_brightest), PixelTag(),
                   target.row(y) + x);
    }
  }
  return std::move(target).finished();
}

struct Sorted {
  Pixels least;
  Pixels middle;
  Pixels most;
};

HWY_INLINE Sorted sorted(Pixels first, Pixels second, Pixels third) {
  const Pixels lower = simd::Min(first, second);
  const Pixels higher = simd::Max(first, second);
  return {simd::Min(lower, third), simd::Clamp(third, lower, higher), simd::Max(higher, third)};
}

/// Once the columns are sorted, it is one of three pixels.
HWY_INLINE Pixels median_of_nine(const std::uint8_t* centre, std::ptrdiff_t stride) {
  const auto column = [stride](const std::uint8_t* middle) HWY_ATTR {
    return sorted(load(middle - stride), load(middle), load(middle + stride));
  };
  const Sorted left = column(centre - 1);
  const Sorted own = column(centre);
  const Sorted right = column(centre + 1);
  return sorted(sorted(left.least, own.least, right.least).most,
                sorted(left.middle, own.middle, right.middle).middle,
                sorted(left.most, own.most, right.most).least)
      .middle;
}

/// Settles one bit after another: a bit is set if no more than half of the square is darker then.
HWY_INLINE Pixels median_by_bits(const std::uint8_t* centre, std::ptrdiff_t stride, int radius) {
  const Pixels half = simd::Set(PixelTag(), static_cast<std::uint8_t>(2 * radius * (radius + 1)));
  Pixels median = simd::Zero(PixelTag());
  for (std::uint8_t bit = 128; bit > 0; bit /= 2) {
    const Pixels trial = median | simd::Set(PixelTag(), bit);
    Pixels darker = simd::Zero(PixelTag());
    for (int y = -radius; y <= radius; ++y) {
      for (int x = -radius; x <= radius; ++x) {
        darker -= simd::VecFromMask(PixelTag(), load(centre + (y * stride) + x) < trial);
      }
    }
    median = simd::IfThenElse(darker > half, median, trial);
  }
  return median;
}

media::Frame take_medians(const media::Frame& grey, int radius) {
  const int width = grey.format().width;
  const PaddedSource source(grey, radius, Border::repeated);
  PaddedTarget target(grey.format());
  for (int y = 0; y < grey.format().height; ++y) {
    for (int x = 0; x < width; x += lanes()) {
      const std::uint8_t* centre = source.row(y) + x;
      const Pixels medians = radius == 1 ? median_of_nine(centre, source.stride())
                                         : median_by_bits(centre, source.stride(), radius);
      simd::StoreU(medians, PixelTag(), target.row(y) + x);
    }
  }
  return std::move(target).finished();
}

}  // namespace
}  // namespace tagflow::vision::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagflow::vision {

HWY_EXPORT(take_extremes);
HWY_EXPORT(take_medians);

media::Frame median(const media::Frame& grey, int radius) {
  return HWY_DYNAMIC_DISPATCH(take_medians)(grey, radius);
}

media::Frame erode(const media::Frame& grey, int radius) {
  return HWY_DYNAMIC_DISPATCH(take_extremes)(grey, radius, /*wants_brightest=*/false);
}

media::Frame dilate(const media::Frame& grey, int radius) {
  return HWY_DYNAMIC_DISPATCH(take_extremes)(grey, radius, /*wants_brightest=*/true);
}

}  // namespace tagflow::vision
#endif
