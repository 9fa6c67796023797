#pragma once

#include <cstdint>
#include <span>

// From limited range to full range. Each result is the exact one rounded to the nearest level and
// clamped, and is the same on every processor. `full` must be at least as long as `limited`, and
// must not overlap it.

namespace tagflow::mjpeg {

/// Stretches 16..235 to 0..255.
void expand_luma(std::span<const std::uint8_t> limited, std::span<std::uint8_t> full);

/// Stretches 16..240 to 0..255, about 128.
void expand_chroma(std::span<const std::uint8_t> limited, std::span<std::uint8_t> full);

}  // namespace tagflow::mjpeg
