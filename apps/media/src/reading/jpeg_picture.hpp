#pragma once

#include <tagflow/media/frame.hpp>

#include <cstdint>
#include <span>

namespace tagflow::media::detail {

/// Decodes a JPEG file with libjpeg, which knows more of its kinds than FFmpeg does. The frame is
/// upright, and grey or 4:4:4. Throws std::runtime_error if a part of the picture is missing.
Frame decode_jpeg(std::span<const std::uint8_t> file);

}  // namespace tagflow::media::detail
