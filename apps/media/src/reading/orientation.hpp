#pragma once

#include <tagflow/media/frame.hpp>

#include <cstdint>
#include <span>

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

VideoFormat upright(VideoFormat stored, Orientation orientation);
Frame upright(Frame stored, Orientation orientation);

}  // namespace tagflow::media::detail
