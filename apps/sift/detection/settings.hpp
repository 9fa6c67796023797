#pragma once

#include <cstddef>

namespace tagflow::sift {

/// The thresholds mean what OpenCV's do, and have its defaults.
struct DetectorSettings {
  /// The least contrast of a keypoint, where black to white is 1, times the searched layers.
  float contrast_threshold = 0.04F;
  /// A keypoint whose two curvatures differ by this factor lies on an edge.
  float edge_threshold = 10;
  /// Zero for no limit.
  std::size_t max_features = 0;
};

}  // namespace tagflow::sift
