#pragma once

#include <tagflow/media/frame.hpp>

#include <cstddef>
#include <vector>

namespace tagflow::vision {

/// Whole rows of a grey picture, which share its memory.
struct Tile {
  /// Its own, and a halo above and below them where the picture has one.
  media::Frame rows;
  int halo_above = 0;
  int height = 0;

  /// Cuts the halo off what an operator has made of `rows`.
  media::Frame own_part_of(const media::Frame& result) const {
    return result.rows(halo_above, height);
  }

  std::size_t byte_size() const noexcept { return rows.byte_size(); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(rows, halo_above, height);
  }
};

/// So many tiles, or fewer if the picture has too few rows. With a `count` of 0, they are as large
/// as fits a core's cache.
std::vector<Tile> cut_into_tiles(const media::Frame& grey, int count, int halo);

/// Puts grey frames of one width below each other.
media::Frame stack_rows(const std::vector<media::Frame>& parts);

}  // namespace tagflow::vision
