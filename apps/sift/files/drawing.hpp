#pragma once

#include <tagflow/media/frame.hpp>

#include <optional>
#include <span>

#include "sift/detection/feature.hpp"
#include "sift/matching/homography.hpp"

// Marks in colour, on the grey pictures that the detector saw.

namespace tagflow::sift {

/// A circle of two sigmas for each keypoint, with a spoke in its orientation.
media::Frame draw_features(const media::Frame& frame, const Features& features);

/// The pictures side by side, and a line for each match: green if it agrees with the homography,
/// and otherwise red.
media::Frame draw_matches(const media::Frame& first, const media::Frame& second,
                          std::span<const Match> matches,
                          const std::optional<Homography>& homography);

}  // namespace tagflow::sift
