#pragma once

#include "sift/detection/settings.hpp"
#include "sift/detection/tile.hpp"

namespace tagflow::sift {

/// A sample of an octave's differences of Gaussians.
struct Sample {
  int layer = 0;
  int y = 0;
  int x = 0;

  auto operator<=>(const Sample& other) const = default;
};

/// The samples that none of their 26 neighbours exceeds, or none falls short of, and that
/// refinement could move into the tile's core. Those with under half the contrast that a keypoint
/// needs are left out.
PointSet<Sample> find_extrema(BlurredTile blurred, const DetectorSettings& settings);

}  // namespace tagflow::sift
