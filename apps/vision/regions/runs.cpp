#include "vision/regions/runs.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vision/regions/runs.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tagflow::vision::HWY_NAMESPACE {
namespace {

namespace simd = hwy::HWY_NAMESPACE;

constexpr std::size_t block_size = 64;

/// A bit for each of up to 64 pixels, the first one lowest, which is set if it is brighter.
HWY_INLINE std::uint64_t bright_bits(std::span<const std::uint8_t> pixels, std::uint8_t level) {
  static_assert(std::endian::native == std::endian::little);
  const simd::CappedTag<std::uint8_t, block_size> tag;
  std::uint64_t bits = 0;
  std::size_t x = 0;
  for (; x + simd::Lanes(tag) <= pixels.size(); x += simd::Lanes(tag)) {
    std::array<std::uint8_t, 8> mask{};
    simd::StoreMaskBits(tag, simd::LoadU(tag, &pixels[x]) > simd::Set(tag, level), mask.data());
    bits |= std::bit_cast<std::uint64_t>(mask) << x;
  }
  for (; x < pixels.size(); ++x) {
    bits |= static_cast<std::uint64_t>(pixels[x] > level) << x;
  }
  return bits;
}

void scan_row(std::span<const std::uint8_t> row, std::uint8_t level, PixelRuns& runs) {
  runs.clear();
  std::uint64_t is_in_run = 0;
  int left = 0;
  // Up to one pixel past the end, which counts as dark, and so ends the last run.
  for (std::size_t start = 0; start <= row.size(); start += block_size) {
    const std::uint64_t bits =
        bright_bits(row.subspan(start, std::min(block_size, row.size() - start)), level);
    for (std::uint64_t changes = bits ^ ((bits << 1) | is_in_run); changes != 0;
         changes &= changes - 1) {
      const int x = static_cast<int>(start) + std::countr_zero(changes);
      if (is_in_run != 0) {
        runs.push_back({left, x});
      }
      left = x;
      is_in_run ^= 1;
    }
  }
}

}  // namespace
}  // namespace tagflow::vision::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagflow::vision {

HWY_EXPORT(scan_row);

void find_runs(std::span<const std::uint8_t> row, std::uint8_t level, PixelRuns& runs) {
  HWY_DYNAMIC_DISPATCH(scan_row)(row, level, runs);
}

}  // namespace tagflow::vision
#endif
