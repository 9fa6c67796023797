#include "vision/operators/tiles.hpp"

#include <algorithm>
#include <cstdint>

namespace tagflow::vision {
namespace {

/// Two copies of it fit a core's second cache.
constexpr int pixels_a_tile = 240 << 10;

int tiles_for(const media::VideoFormat& format, int halo) {
  // Work on a halo is done twice.
  const int height = std::max({pixels_a_tile / format.width, 8 * halo, 1});
  return (format.height + height - 1) / height;
}

}  // namespace

std::vector<Tile> cut_into_tiles(const media::Frame& grey, int count, int halo) {
  const int height = grey.format().height;
  const int tiles = count > 0 ? std::min(count, height) : tiles_for(grey.format(), halo);
  const auto top_of = [&](int tile) {
    return static_cast<int>(std::int64_t{tile} * height / tiles);
  };
  std::vector<Tile> cut;
  for (int tile = 0; tile < tiles; ++tile) {
    const int first = std::max(top_of(tile) - halo, 0);
    const int end = std::min(top_of(tile + 1) + halo, height);
    cut.push_back({.rows = grey.rows(first, end - first),
                   .halo_above = top_of(tile) - first,
                   .height = top_of(tile + 1) - top_of(tile)});
  }
  return cut;
}

media::Frame stack_rows(const std::vector<media::Frame>& parts) {
  media::VideoFormat format = parts.front().format();
  format.height = 0;
  for (const media::Frame& part : parts) {
    format.height += part.format().height;
  }
  media::Frame whole(format);
  const media::PlaneView target = whole.edit_plane(0);
  for (int next = 0; const media::Frame& part : parts) {
    const media::PlaneView source = part.plane(0);
    for (int y = 0; y < source.height(); ++y) {
      std::copy_n(source.row(y).data(), source.width(), target.row(next++).data());
    }
  }
  return whole;
}

}  // namespace tagflow::vision
