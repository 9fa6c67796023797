#pragma once

#include <tagflow/media/frame.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "vision/regions/label_sets.hpp"
#include "vision/regions/region.hpp"

// Split and merge. A block is split into quarters until its levels differ by no more than a
// tolerance. On the way back, neighbours are merged across each cut as long as that stays so.

namespace tagflow::vision {

/// The grey levels of some pixels.
struct Levels {
  int darkest = 255;
  int brightest = 0;
  std::int64_t sum = 0;

  void add(const Levels& other) noexcept {
    darkest = std::min(darkest, other.darkest);
    brightest = std::max(brightest, other.brightest);
    sum += other.sum;
  }

  int spread() const noexcept { return brightest - darkest; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(darkest, brightest, sum);
  }
};

struct Block {
  /// The picture's rows that the block lies in.
  media::Frame rows;
  Rectangle area;
  int tolerance = 0;

  std::size_t byte_size() const noexcept { return rows.byte_size(); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(rows, area, tolerance);
  }
};

struct SegmentedBlock {
  /// The picture's, but for its height.
  media::VideoFormat format;
  Rectangle area;
  int tolerance = 0;
  /// For each pixel, row after row, its segment.
  std::vector<Label> labels;
  std::vector<Levels> segments;

  std::size_t byte_size() const noexcept {
    return (labels.size() * sizeof(Label)) + (segments.size() * sizeof(Levels));
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(format, area, tolerance, labels, segments);
  }
};

Block whole_block(const media::Frame& grey, int tolerance);

/// Whether it is too little work to share: it is small, or needs no split.
bool is_simple(const Block& block);
SegmentedBlock segment_alone(const Block& block);

std::vector<Block> split_block(const Block& block);
SegmentedBlock merge_blocks(const std::vector<SegmentedBlock>& quarters);

}  // namespace tagflow::vision
