#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace tagflow::sift {

/// In the picture's pixels, with y going down.
struct Keypoint {
  float x = 0;
  float y = 0;
  float sigma = 0;
  /// In radians, from 0 up to 2 pi, from the x axis towards the y axis.
  float orientation = 0;
  /// Its contrast, where black to white is 1.
  float strength = 0;

  bool operator==(const Keypoint& other) const = default;
};

/// 4 rows of 4 cells of 8 directions.
using Descriptor = std::array<std::uint8_t, 128>;

struct Feature {
  Keypoint keypoint;
  Descriptor descriptor{};

  bool operator==(const Feature& other) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(keypoint.x, keypoint.y, keypoint.sigma, keypoint.orientation, keypoint.strength,
            descriptor);
  }
};

using Features = std::vector<Feature>;

Features join_features(const std::vector<Features>& parts);

/// Puts the strongest first, and equally strong ones in the order of y, x, sigma and orientation.
/// Keeps only `most` of them, unless that is zero.
Features keep_strongest(const Features& features, std::size_t most);

}  // namespace tagflow::sift
