#pragma once

#include <tagflow/media/frame.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "vision/regions/quadtree.hpp"

namespace tagflow::vision {

/// A picture's segments, in the order of their first pixels.
struct Segments {
  /// Of the grey frame.
  media::VideoFormat format;
  Regions regions;
  /// The mean level of each.
  std::vector<std::uint8_t> levels;
  /// For each pixel, row after row, its segment.
  std::vector<Label> labels;

  std::size_t byte_size() const noexcept {
    return (regions.size() * (sizeof(Region) + 1)) + (labels.size() * sizeof(Label));
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(format, regions, levels, labels);
  }
};

/// `picture` is the block that covers all of it.
Segments measure_segments(SegmentedBlock picture);

/// A grey frame with each segment at its mean level.
media::Frame paint_segments(const Segments& segments);

}  // namespace tagflow::vision
