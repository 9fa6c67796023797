#include "mjpeg/flat_quantiser.hpp"

#include <algorithm>
#include <cstddef>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mjpeg/flat_quantiser.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tagflow::mjpeg::HWY_NAMESPACE {
namespace {

namespace simd = hwy::HWY_NAMESPACE;

constexpr std::size_t side = block_size;
using Block = std::array<std::int32_t, block_area>;
/// A row of a block, or as much of one as a vector holds.
using RowTag = simd::CappedTag<std::int32_t, side>;

// Bits of fraction at each stage: as many as keep the next products within 31 bits.
constexpr int basis_bits = 13;
constexpr int column_bits = 5;
constexpr int coefficient_bits = 4;
constexpr int reciprocal_bits = 16;
constexpr int quotient_bits = coefficient_bits + reciprocal_bits;

/// cos(k pi / 16) / 2, in fixed point.
constexpr std::int32_t half_cosine(std::size_t k) {
  constexpr std::array<std::int32_t, 9> quadrant{4096, 4017, 3784, 3406, 2896, 2276, 1567, 799, 0};
  const std::size_t folded = std::min(k % 32, 32 - (k % 32));
  return folded <= 8 ? quadrant[folded] : -quadrant[16 - folded];
}

/// The weight of the sample at `position` in `frequency` is at `position * side + frequency`
/// (ITU-T T.81, section A.3.3).
constexpr Block basis = [] {
  Block weights{};
  for (std::size_t position = 0; position < side; ++position) {
    weights[position * side] = half_cosine(4);
    for (std::size_t frequency = 1; frequency < side; ++frequency) {
      weights[(position * side) + frequency] = half_cosine(((2 * position) + 1) * frequency);
    }
  }
  return weights;
}();

/// A quotient below this becomes zero: 5/8 of a step, which saves more in bits than it adds in
/// error. The mean has no such zone. It is coded as a difference, so zero is no cheaper for it.
constexpr Block dead_zone = [] {
  Block zone{};
  zone.fill((1 << quotient_bits) / 8 * 5);
  zone[0] = 0;
  return zone;
}();

Block reciprocals_of(const QuantisationTable& table) {
  Block reciprocals{};
  std::ranges::transform(table, reciprocals.begin(), [](unsigned step) {
    return static_cast<std::int32_t>(((1U << reciprocal_bits) + (step / 2)) / step);
  });
  return reciprocals;
}

template <int Bits>
simd::Vec<RowTag> shift_rounding(simd::Vec<RowTag> value) {
  return simd::ShiftRight<Bits>(simd::Add(value, simd::Set(RowTag(), 1 << (Bits - 1))));
}

/// Transforms down each column of the block whose left edge is at `left`.
void transform_columns(std::span<const std::uint8_t* const, side> rows, std::size_t left,
                       Block& columns) {
  const RowTag tag;
  const simd::Rebind<std::uint8_t, RowTag> bytes;
  for (std::size_t x = 0; x < side; x += simd::Lanes(tag)) {
    for (std::size_t frequency = 0; frequency < side; ++frequency) {
      auto sum = simd::Zero(tag);
      for (std::size_t y = 0; y < side; ++y) {
        const auto samples = simd::PromoteTo(tag, simd::LoadU(bytes, rows[y] + left + x));
        const auto centred = simd::Sub(samples, simd::Set(tag, 128));
        sum = simd::Add(sum, simd::Mul(centred, simd::Set(tag, basis[(y * side) + frequency])));
      }
      simd::StoreU(shift_rounding<basis_bits - column_bits>(sum), tag,
                   &columns[(frequency * side) + x]);
    }
  }
}

/// Transforms along a row of `columns`, and returns the block's coefficients from `first` on.
simd::Vec<RowTag> transform_row(const Block& columns, std::size_t first) {
  const RowTag tag;
  const std::size_t frequency = first % side;
  auto sum = simd::Zero(tag);
  for (std::size_t x = 0; x < side; ++x) {
    const auto weights = simd::LoadU(tag, &basis[(x * side) + frequency]);
    sum = simd::Add(sum, simd::Mul(weights, simd::Set(tag, columns[first - frequency + x])));
  }
  return shift_rounding<basis_bits + column_bits - coefficient_bits>(sum);
}

/// Quantises a block's coefficients from `first` on.
simd::Vec<RowTag> quantise(simd::Vec<RowTag> coefficients, const Block& reciprocals,
                           std::size_t first) {
  const RowTag tag;
  const auto quotient = simd::Mul(simd::Abs(coefficients), simd::LoadU(tag, &reciprocals[first]));
  const auto dead = simd::Lt(quotient, simd::LoadU(tag, &dead_zone[first]));
  const auto level = simd::IfThenZeroElse(dead, shift_rounding<quotient_bits>(quotient));
  return simd::IfThenElse(simd::Lt(coefficients, simd::Zero(tag)), simd::Neg(level), level);
}

void quantise_each_block(std::span<const std::uint8_t* const, side> rows,
                         const QuantisationTable& table, std::span<std::int16_t> coefficients) {
  const simd::Rebind<std::int16_t, RowTag> words;
  const Block reciprocals = reciprocals_of(table);
  Block columns{};
  for (std::size_t block = 0; block < coefficients.size() / block_area; ++block) {
    transform_columns(rows, block * side, columns);
    for (std::size_t first = 0; first < block_area; first += simd::Lanes(words)) {
      const auto levels = quantise(transform_row(columns, first), reciprocals, first);
      simd::StoreU(simd::DemoteTo(words, levels), words,
                   &coefficients[(block * block_area) + first]);
    }
  }
}

}  // namespace
}  // namespace tagflow::mjpeg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagflow::mjpeg {

HWY_EXPORT(quantise_each_block);

QuantisationTable flat_table(int percent) {
  // At one quality, this gives files about as large as the example tables do.
  constexpr unsigned base_step = 22;
  constexpr unsigned diagonals = (2 * block_size) - 1;
  const unsigned hundredths = base_step * static_cast<unsigned>(percent);
  QuantisationTable table{};
  for (unsigned i = 0; i < block_area; ++i) {
    // High frequencies round up first, so that qualities between two whole steps still differ.
    const unsigned diagonal = (i / block_size) + (i % block_size);
    table[i] = std::clamp((hundredths + (100 * diagonal / diagonals)) / 100, 1U, 255U);
  }
  return table;
}

void quantise_blocks(std::span<const std::uint8_t* const, block_size> rows,
                     const QuantisationTable& table, std::span<std::int16_t> coefficients) {
  HWY_DYNAMIC_DISPATCH(quantise_each_block)(rows, table, coefficients);
}

}  // namespace tagflow::mjpeg
#endif
