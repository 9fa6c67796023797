#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "sift/detection/octave.hpp"
#include "sift/detection/scales.hpp"

namespace tagflow::sift {

/// A part of an octave. It finds the keypoints whose refinement ends in its `core`, and needs no
/// other tile for that, since it blurs a halo around the core too.
struct Tile {
  Octave octave;
  Rectangle core;

  /// The part of the octave's source that it reads. Only that goes with it to another rank.
  Rectangle reach() const;
  std::size_t byte_size() const { return reach().area() * sizeof(float); }

  template <class Archive>
  void save(Archive& archive) const {
    archive(Octave{octave.number, octave.bounds, octave.source.cropped(reach())}, core);
  }

  template <class Archive>
  void load(Archive& archive) {
    archive(octave, core);
  }
};

/// A tile's part of the Gaussian pyramid, and so of the pyramid of their differences.
struct BlurredTile {
  Tile tile;
  std::array<Plane, gaussian_layers> layers;

  const Plane& layer(int number) const { return layers[static_cast<std::size_t>(number)]; }

  /// Subtracting costs less than keeping the differences in memory would.
  float difference(int number, int x, int y) const {
    return *layer(number + 1).at(x, y) - *layer(number).at(x, y);
  }
};

BlurredTile blur_tile(Tile tile);

/// The points of a tile, which are extrema at first and keypoints in the end.
template <class Point>
struct PointSet {
  BlurredTile blurred;
  std::vector<Point> points;
};

}  // namespace tagflow::sift
