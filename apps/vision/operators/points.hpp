#pragma once

#include <tagflow/media/frame.hpp>

#include <array>
#include <cstdint>

// Operators whose result at a pixel depends on that pixel alone.

namespace tagflow::vision {

/// What each grey level becomes.
using LevelTable = std::array<std::uint8_t, 256>;

/// Raises each level to `exponent`, with white as 1.
LevelTable gamma_table(double exponent);

media::Frame look_up(const media::Frame& grey, const LevelTable& table);
media::Frame invert(const media::Frame& grey);

/// 255 where a pixel is brighter than `level`, and elsewhere 0.
media::Frame threshold(const media::Frame& grey, std::uint8_t level);

}  // namespace tagflow::vision
