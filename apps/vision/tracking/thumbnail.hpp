#pragma once

#include <tagflow/media/frame.hpp>

#include <cstddef>

#include "sketch/rectangle.hpp"

namespace tagflow::vision {

/// A frame at a size at which its noise has averaged out, and tracking is quick.
struct Thumbnail {
  /// Full-range 4:4:4, with no padding.
  media::Frame pixels;
  /// Each of its pixels stands for so many of the frame's, each way.
  int scale = 1;
  /// The frame's.
  sketch::Rectangle full_area;

  std::size_t byte_size() const noexcept { return pixels.byte_size(); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(pixels, scale, full_area);
  }
};

Thumbnail make_thumbnail(const media::Frame& frame);

}  // namespace tagflow::vision
