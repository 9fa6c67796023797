#include "sift/detection/pyramid.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace tagflow::sift {
namespace {

/// A smaller tile is mostly halo, and the layers of a larger one do not stay in the cache.
constexpr int smallest_tile_side = 192;
constexpr int largest_tile_side = 640;

/// With fewer, some workers would wait long for the last one.
constexpr int tiles_a_worker = 6;

}  // namespace

int tile_side_for(const media::VideoFormat& format, int workers) {
  if (workers <= 1) {
    return largest_tile_side;
  }
  const double first_octave_area = 4.0 * format.width * format.height;
  const auto side = static_cast<int>(std::sqrt(first_octave_area / (tiles_a_worker * workers)));
  return std::clamp(side, smallest_tile_side, largest_tile_side);
}

PyramidPart whole_pyramid(const media::Frame& frame, int tile_side) {
  return LaterOctaves{.after = picture_of(frame), .tile_side = tile_side};
}

bool is_tile(const PyramidPart& part) {
  return std::holds_alternative<Tile>(part);
}

std::vector<PyramidPart> divide_octaves(const PyramidPart& octaves) {
  const auto& [after, tile_side] = std::get<LaterOctaves>(octaves);
  const std::optional<Octave> octave = octave_after(after);
  if (!octave) {
    return {};
  }
  std::vector<PyramidPart> parts{LaterOctaves{*octave, tile_side}};
  for (const Rectangle& core : cut_up(octave->bounds, tile_side)) {
    parts.emplace_back(Tile{*octave, core});
  }
  return parts;
}

}  // namespace tagflow::sift
