#pragma once

#include <cmath>

// The constants of SIFT that several of its stages depend on. Lengths are in an octave's pixels.

namespace tagflow::sift {

/// The layers of an octave in which keypoints are found: 1, 2 and 3.
inline constexpr int searched_layers = 3;

/// A difference of Gaussians needs the next layer, and an extremum a difference on either side.
inline constexpr int gaussian_layers = searched_layers + 3;

/// The blur that a picture is taken to have, once it is doubled.
inline constexpr double doubled_picture_sigma = 1;

/// No keypoint lies this near an octave's edge.
inline constexpr int keypoint_border = 5;

/// An extremum that refinement moves further than this, across or down, is given up. That bounds a
/// tile's halo.
inline constexpr int longest_move = 7;

/// A descriptor is a square of so many cells each way, each so many of its keypoint's sigmas wide.
inline constexpr int descriptor_cells = 4;
inline constexpr double sigmas_a_cell = 3;

/// The blur at a layer, or between two. It doubles from the first layer to the last one searched.
inline double sigma_at(double layer) {
  return 1.6 * std::exp2(layer / searched_layers);
}

/// How far from its keypoint a descriptor measures gradients, at most. Those half a cell outside
/// the square still count, and a corner may point along an axis.
inline int descriptor_radius(double sigma) {
  return static_cast<int>(std::sqrt(0.5) * (descriptor_cells + 1) * sigmas_a_cell * sigma);
}

/// That radius half-way between the last searched layer and the next, where sigma is largest.
inline constexpr int largest_descriptor_radius = 38;

}  // namespace tagflow::sift
