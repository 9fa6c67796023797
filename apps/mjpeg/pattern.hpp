#pragma once

#include <tagflow/media/frame.hpp>
#include <tagflow/media/video_format.hpp>

#include <cstdint>
#include <string_view>

namespace tagflow::mjpeg {

/// A video of the built-in moving picture, which stands in for an input file.
struct Pattern {
  /// Reads `WxH:FRAMES`, such as `1280x720:300`, as full-range 4:2:0 at 30 frames a second.
  /// Throws std::runtime_error on other text, or on a size that JPEG cannot hold.
  static Pattern parse(std::string_view text);

  media::VideoFormat format;
  std::uint64_t length = 0;
};

/// Draws balls that bounce over drifting colours and a chequered floor, in any size and layout.
/// The same arguments give the same samples on every machine.
media::Frame draw_pattern(const media::VideoFormat& format, std::uint64_t frame_number);

}  // namespace tagflow::mjpeg
