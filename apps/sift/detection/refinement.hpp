#pragma once

#include "sift/detection/extrema.hpp"

namespace tagflow::sift {

/// A keypoint in its octave's coordinates.
struct OctavePoint {
  Sample nearest;
  float x = 0;
  float y = 0;
  float sigma = 0;
  /// The size of the difference of Gaussians there, where black to white is 1.
  float contrast = 0;
  /// The direction of the gradient in turns, from 0 to 1, from the x axis towards the y axis.
  float direction = 0;
};

/// Fits a quadratic to find where between the samples each extremum lies. Keeps those that lie in
/// the tile's core, have enough contrast and are on no edge, each once. They have no direction yet.
PointSet<OctavePoint> refine(PointSet<Sample> extrema, const DetectorSettings& settings);

}  // namespace tagflow::sift
