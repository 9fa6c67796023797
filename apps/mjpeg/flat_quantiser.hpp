#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "mjpeg/jpeg_geometry.hpp"

// The quantiser of Tuning::psnr. The least squared error for a size takes equal steps at all
// frequencies, and a dead zone: a coefficient that would only just round to one step becomes zero.
// libjpeg can only round to the nearest step, so the transform is done here.

namespace tagflow::mjpeg {

/// A step for each coefficient of a block, row by row.
using QuantisationTable = std::array<unsigned, block_area>;

/// Steps that differ by at most one. `percent` scales them, as libjpeg's qualities scale its own.
QuantisationTable flat_table(int percent);

/// Transforms and quantises the blocks that lie side by side in `rows`, as many as fill
/// `coefficients`. The arithmetic is integer, and the same on every processor.
void quantise_blocks(std::span<const std::uint8_t* const, block_size> rows,
                     const QuantisationTable& table, std::span<std::int16_t> coefficients);

}  // namespace tagflow::mjpeg
