#include "sift/detection/description.hpp"

#include <algorithm>
#include <cstddef>
#include <numbers>

#include "sift/detection/descriptor.hpp"

namespace tagflow::sift {
namespace {

/// A few hundred microseconds of work.
constexpr std::size_t smallest_group = 64;

Keypoint in_picture(const OctavePoint& point, const Octave& octave) {
  return {.x = point.x * octave.pixel_size(),
          .y = point.y * octave.pixel_size(),
          .sigma = point.sigma * octave.pixel_size(),
          .orientation = static_cast<float>(2 * std::numbers::pi * point.direction),
          .strength = point.contrast};
}

}  // namespace

std::vector<PointGroup> group_points(const PointSet<OctavePoint>& set, int groups) {
  const std::size_t size =
      std::max(smallest_group, (set.points.size() / static_cast<std::size_t>(groups)) + 1);
  std::vector<PointGroup> grouped;
  for (std::span rest(set.points); !rest.empty();
       rest = rest.subspan(grouped.back().points.size())) {
    grouped.push_back({&set.blurred, rest.first(std::min(size, rest.size()))});
  }
  return grouped;
}

Features describe(const PointGroup& group) {
  Features features;
  features.reserve(group.points.size());
  for (const OctavePoint& point : group.points) {
    features.push_back({.keypoint = in_picture(point, group.blurred->tile.octave),
                        .descriptor = descriptor_of(*group.blurred, point)});
  }
  return features;
}

}  // namespace tagflow::sift
