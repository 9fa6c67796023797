#pragma once

#include <tagflow/media/frame.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "vision/regions/region.hpp"
#include "vision/regions/runs.hpp"

// The 8-connected components of the pixels that are brighter than a level, in the order of their
// first pixels.

namespace tagflow::vision {

/// Some rows of a picture, and the level that parts dark from bright in all of it.
struct Band {
  media::Frame rows;
  int top = 0;
  std::uint8_t level = 0;

  std::size_t byte_size() const noexcept { return rows.byte_size(); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(rows, top, level);
  }
};

/// See `cut_into_tiles` for their count.
std::vector<Band> cut_into_bands(const media::Frame& grey, std::uint8_t level, int count);

struct BandComponents {
  Regions regions;
  /// A run's label is its place among the regions.
  PixelRuns first_row;
  PixelRuns last_row;

  std::size_t byte_size() const noexcept {
    return (regions.size() * sizeof(Region)) +
           ((first_row.size() + last_row.size()) * sizeof(PixelRun));
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(regions, first_row, last_row);
  }
};

BandComponents find_components(const Band& band);

/// Joins the components that touch across the seams between the bands.
Regions merge_seams(std::vector<BandComponents> bands);

}  // namespace tagflow::vision
