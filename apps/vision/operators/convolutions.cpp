#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "vision/operators/neighbourhoods.hpp"
#include "vision/operators/padding.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vision/operators/convolutions.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tagflow::vision::HWY_NAMESPACE {
namespace {

namespace simd = hwy::HWY_NAMESPACE;

// A Gaussian's sums use all 16 bits. They wrap around as signed numbers, which does no harm.
using WordTag = simd::CappedTag<std::int16_t, widest_vector / 2>;
using Words = simd::Vec<WordTag>;
using PixelTag = simd::Rebind<std::uint8_t, WordTag>;

HWY_INLINE int lanes() {
  return static_cast<int>(simd::Lanes(WordTag()));
}

HWY_INLINE Words all(std::int16_t value) {
  return simd::Set(WordTag(), value);
}

HWY_INLINE Words load(const std::uint8_t* pixels) {
  return simd::PromoteTo(WordTag(), simd::LoadU(PixelTag(), pixels));
}

HWY_INLINE Words load(const std::int16_t* words) {
  return simd::LoadU(WordTag(), words);
}

/// Cuts them off at 0 and 255.
HWY_INLINE void store(Words levels, std::uint8_t* pixels) {
  simd::StoreU(simd::DemoteTo(PixelTag(), levels), PixelTag(), pixels);
}

HWY_INLINE Words high_byte(Words words) {
  const simd::RebindToUnsigned<WordTag> without_sign;
  return simd::BitCast(WordTag(), simd::ShiftRight<8>(simd::BitCast(without_sign, words)));
}

/// A Gaussian's weights in 256ths, by distance from its centre.
using Weights = std::span<const std::int16_t>;

/// Gives two vectors of sums, in 256ths of a level. For one, the loop would cost as much as the
/// sum.
HWY_INLINE void blur_down(const std::uint8_t* pixels, std::ptrdiff_t stride, Weights weights,
                          std::int16_t* sums) {
  Words first = load(pixels) * all(weights[0]);
  Words second = load(pixels + lanes()) * all(weights[0]);
  const std::uint8_t* above = pixels;
  const std::uint8_t* below = pixels;
  for (const std::int16_t weight : weights.subspan(1)) {
    above -= stride;
    below += stride;
    first += (load(above) + load(below)) * all(weight);
    second += (load(above + lanes()) + load(below + lanes())) * all(weight);
  }
  simd::StoreU(first, WordTag(), sums);
  simd::StoreU(second, WordTag(), sums + lanes());
}

/// Gives whole levels. The total needs 24 bits, so it is put together from its low 16 bits and the
/// total of the high bytes.
HWY_INLINE Words blur_across(const std::int16_t* sums, Weights weights) {
  Words wrapped = load(sums) * all(weights[0]);
  Words of_high_bytes = high_byte(load(sums)) * all(weights[0]);
  for (std::ptrdiff_t distance = 1; const std::int16_t weight : weights.subspan(1)) {
    const Words left = load(sums - distance);
    const Words right = load(sums + distance++);
    wrapped += (left + right) * all(weight);
    of_high_bytes += (high_byte(left) + high_byte(right)) * all(weight);
  }
  const Words of_low_bytes = wrapped - simd::ShiftLeft<8>(of_high_bytes);
  return high_byte(of_high_bytes + high_byte(of_low_bytes) + all(128));
}

media::Frame blur_pixels(const media::Frame& grey, Weights weights) {
  const int radius = static_cast<int>(weights.size()) - 1;
  const int width = grey.format().width;
  const PaddedSource source(grey, radius, Border::mirrored);
  PaddedTarget target(grey.format());
  const int aligned_margin = (radius + lanes() - 1) / lanes() * lanes();
  Buffer row_of_sums(static_cast<std::size_t>(source.stride()) * sizeof(std::int16_t));
  std::int16_t* const sums = row_of_sums.edit<std::int16_t>().data() + aligned_margin;
  for (int y = 0; y < grey.format().height; ++y) {
    const std::uint8_t* row = source.row(y);
    for (int x = -aligned_margin; x < width + radius; x += 2 * lanes()) {
      blur_down(row + x, source.stride(), weights, sums + x);
    }
    std::uint8_t* results = target.row(y);
    for (int x = 0; x < width; x += lanes()) {
      store(blur_across(sums + x, weights), results + x);
    }
  }
  return std::move(target).finished();
}

/// `combine(above, middle, below)` gets pointers to a vector of pixels in three rows.
template <class Combine>
HWY_INLINE media::Frame combine_neighbours(const media::Frame& grey, const Combine& combine) {
  const PaddedSource source(grey, 1, Border::mirrored);
  PaddedTarget target(grey.format());
  const int width = grey.format().width;
  const std::ptrdiff_t stride = source.stride();
  for (int y = 0; y < grey.format().height; ++y) {
    const std::uint8_t* row = source.row(y);
    std::uint8_t* results = target.row(y);
    for (int x = 0; x < width; x += lanes()) {
      store(combine(row + x - stride, row + x, row + x + stride), results + x);
    }
  }
  return std::move(target).finished();
}

media::Frame sobel_pixels(const media::Frame& grey) {
  using Row = const std::uint8_t*;
  return combine_neighbours(grey, [](Row above, Row middle, Row below) HWY_ATTR {
    // The corners enter both derivatives by way of the two diagonals.
    const Words falling = load(below + 1) - load(above - 1);
    const Words rising = load(above + 1) - load(below - 1);
    const Words across = simd::ShiftLeft<1>(load(middle + 1) - load(middle - 1));
    const Words down = simd::ShiftLeft<1>(load(below) - load(above));
    return simd::Abs(falling + rising + across) + simd::Abs(falling - rising + down);
  });
}

media::Frame sharpen_pixels(const media::Frame& grey) {
  using Row = const std::uint8_t*;
  return combine_neighbours(grey, [](Row above, Row middle, Row below) HWY_ATTR {
    const Words around = load(above) + load(below) + load(middle - 1) + load(middle + 1);
    return (load(middle) * all(5)) - around;
  });
}

}  // namespace
}  // namespace tagflow::vision::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagflow::vision {
namespace {

/// By distance from the centre. Each one's rounding error goes to the next one further in, so that
/// they add up to 256 and keep their shape.
std::vector<std::int16_t> gaussian_weights(double sigma) {
  const int radius = gaussian_radius(sigma);
  const auto height_at = [sigma](int x) { return std::exp(-x * x / (2 * sigma * sigma)); };
  double total = 0;
  for (int x = -radius; x <= radius; ++x) {
    total += height_at(x);
  }
  std::vector<std::int16_t> weights(static_cast<std::size_t>(radius) + 1);
  double exact_sum = 0;
  long rounded_sum = 0;
  for (int x = radius; x > 0; --x) {
    exact_sum += 256 * height_at(x) / total;
    const long before = std::exchange(rounded_sum, std::lround(exact_sum));
    weights[static_cast<std::size_t>(x)] = static_cast<std::int16_t>(rounded_sum - before);
  }
  weights.front() = static_cast<std::int16_t>(256 - (2 * rounded_sum));
  return weights;
}

}  // namespace

HWY_EXPORT(blur_pixels);
HWY_EXPORT(sobel_pixels);
HWY_EXPORT(sharpen_pixels);

int gaussian_radius(double sigma) {
  return static_cast<int>(std::nearbyint((6 * sigma) + 1)) / 2;
}

media::Frame gaussian_blur(const media::Frame& grey, double sigma) {
  return HWY_DYNAMIC_DISPATCH(blur_pixels)(grey, gaussian_weights(sigma));
}

media::Frame sobel(const media::Frame& grey) {
  return HWY_DYNAMIC_DISPATCH(sobel_pixels)(grey);
}

media::Frame sharpen(const media::Frame& grey) {
  return HWY_DYNAMIC_DISPATCH(sharpen_pixels)(grey);
}

}  // namespace tagflow::vision
#endif
