#include "mjpeg/range_expansion.hpp"

#include <algorithm>
#include <cstddef>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mjpeg/range_expansion.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tagflow::mjpeg::HWY_NAMESPACE {
namespace {

namespace simd = hwy::HWY_NAMESPACE;

/// The map `x -> to + (x - from) * (1 + gain / 65536)`.
struct Stretch {
  std::int16_t from;
  std::int16_t to;
  std::int16_t gain;
};

/// The gain that takes `levels` steps to 255.
constexpr std::int16_t gain_for(int levels) {
  return static_cast<std::int16_t>((((255 - levels) << 16) + (levels / 2)) / levels);
}

/// Requires that `limited` fills at least one vector.
template <class Words>
void stretch_vectors(Words words, Stretch stretch, std::span<const std::uint8_t> limited,
                     std::span<std::uint8_t> full) {
  // The most bits of fraction that leave room for a sample and its sign.
  constexpr int fraction_bits = 7;
  const simd::Rebind<std::uint8_t, Words> bytes;
  const auto from = simd::Set(words, stretch.from);
  const auto to = simd::Set(words, stretch.to);
  const auto gain = simd::Set(words, stretch.gain);
  const auto half = simd::Set(words, 1 << (fraction_bits - 1));

  const std::size_t lanes = simd::Lanes(words);
  const std::size_t last_start = limited.size() - lanes;
  for (std::size_t next = 0; next < limited.size(); next += lanes) {
    // The last vector overlaps the one before it, rather than reach past the end.
    const std::size_t start = std::min(next, last_start);
    const auto samples = simd::PromoteTo(words, simd::LoadU(bytes, &limited[start]));
    const auto distance = simd::Sub(samples, from);
    const auto growth = simd::MulHigh(simd::ShiftLeft<fraction_bits>(distance), gain);
    const auto rounded = simd::ShiftRight<fraction_bits>(simd::Add(growth, half));
    const auto stretched = simd::Add(simd::Add(to, distance), rounded);
    simd::StoreU(simd::DemoteTo(bytes, stretched), bytes, &full[start]);
  }
}

void stretch_row(Stretch stretch, std::span<const std::uint8_t> limited,
                 std::span<std::uint8_t> full) {
  const simd::ScalableTag<std::int16_t> widest;
  if (limited.size() >= simd::Lanes(widest)) {
    stretch_vectors(widest, stretch, limited, full);
  } else if (!limited.empty()) {
    stretch_vectors(simd::CappedTag<std::int16_t, 1>(), stretch, limited, full);
  }
}

void stretch_luma(std::span<const std::uint8_t> limited, std::span<std::uint8_t> full) {
  stretch_row({.from = 16, .to = 0, .gain = gain_for(235 - 16)}, limited, full);
}

void stretch_chroma(std::span<const std::uint8_t> limited, std::span<std::uint8_t> full) {
  stretch_row({.from = 128, .to = 128, .gain = gain_for(240 - 16)}, limited, full);
}

}  // namespace
}  // namespace tagflow::mjpeg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagflow::mjpeg {

HWY_EXPORT(stretch_luma);
HWY_EXPORT(stretch_chroma);

void expand_luma(std::span<const std::uint8_t> limited, std::span<std::uint8_t> full) {
  HWY_DYNAMIC_DISPATCH(stretch_luma)(limited, full);
}

void expand_chroma(std::span<const std::uint8_t> limited, std::span<std::uint8_t> full) {
  HWY_DYNAMIC_DISPATCH(stretch_chroma)(limited, full);
}

}  // namespace tagflow::mjpeg
#endif
