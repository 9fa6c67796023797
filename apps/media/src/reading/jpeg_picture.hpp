#pragma once

#include <tagflow/media/frame.hpp>

#include <cstdint>
#include <span>

namespace tagflow::media::detail {

// libjpeg decodes arithmetic JPEG, which FFmpeg does not, and tells how the picture is turned.

/// False for the lossless and the 12-bit kinds, which only FFmpeg decodes.
bool suits_libjpeg(std::span<const std::uint8_t> file);

/// The frame is upright. Throws std::runtime_error if a part of the picture is missing.
Frame decode_jpeg(std::span<const std::uint8_t> file);

}  // namespace tagflow::media::detail
