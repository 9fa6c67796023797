#pragma once

#include <tagflow/media/frame.hpp>
#include <tagflow/media/raster.hpp>

#include <cstdint>
#include <span>

#include "ffmpeg/objects.hpp"

namespace tagflow::media::detail {

/// What makes a stored picture upright, in this order.
struct Orientation {
  bool swaps_axes = false;
  bool reverses_x = false;
  bool reverses_y = false;

  /// From the value of EXIF's orientation tag. An unknown one changes nothing.
  static Orientation from_exif(int tag);

  /// From FFmpeg's display matrix, to the nearest quarter turn.
  static Orientation from_matrix(std::span<const std::int32_t, 9> matrix);

  bool operator==(const Orientation& other) const = default;
};

/// From the EXIF tag that a decoder has passed on, if it has.
Orientation orientation_of(const AVFrame& picture);

VideoFormat upright(VideoFormat stored, Orientation orientation);
Frame upright(Frame stored, Orientation orientation);
Raster upright(Raster stored, Orientation orientation);

}  // namespace tagflow::media::detail
