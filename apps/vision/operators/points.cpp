#include "vision/operators/points.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vision/operators/points.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tagflow::vision::HWY_NAMESPACE {
namespace {

namespace simd = hwy::HWY_NAMESPACE;

/// `change(tag, pixels)` gives the new pixels. It gets the end of each row one at a time.
template <class Change>
HWY_INLINE media::Frame change_pixels(const media::Frame& grey, const Change& change) {
  const simd::ScalableTag<std::uint8_t> many;
  const simd::CappedTag<std::uint8_t, 1> one;
  media::Frame changed(grey.format());
  const media::PlaneView source = grey.plane(0);
  const media::PlaneView target = changed.edit_plane(0);
  for (int y = 0; y < source.height(); ++y) {
    const std::span from = source.row(y);
    const std::span to = target.row(y);
    std::size_t x = 0;
    for (; x + simd::Lanes(many) <= from.size(); x += simd::Lanes(many)) {
      simd::StoreU(change(many, simd::LoadU(many, &from[x])), many, &to[x]);
    }
    for (; x < from.size(); ++x) {
      simd::StoreU(change(one, simd::LoadU(one, &from[x])), one, &to[x]);
    }
  }
  return changed;
}

media::Frame invert_pixels(const media::Frame& grey) {
  return change_pixels(grey, [](auto /*tag*/, auto pixels) HWY_ATTR { return simd::Not(pixels); });
}

media::Frame threshold_pixels(const media::Frame& grey, std::uint8_t level) {
  return change_pixels(grey, [level](auto tag, auto pixels) HWY_ATTR {
    return simd::VecFromMask(tag, pixels > simd::Set(tag, level));
  });
}

}  // namespace
}  // namespace tagflow::vision::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagflow::vision {

HWY_EXPORT(invert_pixels);
HWY_EXPORT(threshold_pixels);

LevelTable gamma_table(double exponent) {
  LevelTable table{};
  for (double level = 0; std::uint8_t& entry : table) {
    entry = static_cast<std::uint8_t>(std::lround(255 * std::pow(level++ / 255, exponent)));
  }
  return table;
}

media::Frame look_up(const media::Frame& grey, const LevelTable& table) {
  media::Frame changed(grey.format());
  const media::PlaneView target = changed.edit_plane(0);
  for (int y = 0; y < target.height(); ++y) {
    std::ranges::transform(grey.plane(0).row(y), target.row(y).begin(),
                           [&table](std::uint8_t level) { return table[level]; });
  }
  return changed;
}

media::Frame invert(const media::Frame& grey) {
  return HWY_DYNAMIC_DISPATCH(invert_pixels)(grey);
}

media::Frame threshold(const media::Frame& grey, std::uint8_t level) {
  return HWY_DYNAMIC_DISPATCH(threshold_pixels)(grey, level);
}

}  // namespace tagflow::vision
#endif
