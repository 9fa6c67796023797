#pragma once

#include <span>
#include <vector>

#include "sift/detection/feature.hpp"
#include "sift/detection/refinement.hpp"

namespace tagflow::sift {

/// A view of some of a set's points.
struct PointGroup {
  const BlurredTile* blurred = nullptr;
  std::span<const OctavePoint> points;
};

/// At most `groups` of them, and fewer if they would be too quick to be worth sharing.
std::vector<PointGroup> group_points(const PointSet<OctavePoint>& set, int groups);

/// Gives each point its descriptor, and its place in the picture.
Features describe(const PointGroup& group);

}  // namespace tagflow::sift
