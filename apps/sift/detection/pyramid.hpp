#pragma once

#include <tagflow/media/frame.hpp>

#include <cstddef>
#include <variant>
#include <vector>

#include "sift/detection/tile.hpp"

// A picture's pyramid as a problem to divide and conquer.

namespace tagflow::sift {

/// All that comes after one octave.
struct LaterOctaves {
  Octave after;
  /// The longest side of a tile's core.
  int tile_side = 0;

  std::size_t byte_size() const { return after.source.area().area() * sizeof(float); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(after, tile_side);
  }
};

using PyramidPart = std::variant<Tile, LaterOctaves>;

/// The side of the tiles that keep so many workers busy on one picture. It changes no result.
int tile_side_for(const media::VideoFormat& format, int workers);

PyramidPart whole_pyramid(const media::Frame& frame, int tile_side);

bool is_tile(const PyramidPart& part);

/// Makes the next octave. Gives the octaves after that first, since more work waits for them, and
/// then its tiles.
std::vector<PyramidPart> divide_octaves(const PyramidPart& octaves);

}  // namespace tagflow::sift
