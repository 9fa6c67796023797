#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "vision/operators/histogram.hpp"
#include "vision/operators/operator.hpp"
#include "vision/operators/tiles.hpp"

namespace tagflow::vision {

/// A picture, or a tile's part of it, on its way through a Chain.
struct Filtered {
  media::Frame picture;
  std::size_t passes_done = 0;
  /// If another pass is to come.
  std::optional<Histogram> histogram{};

  std::size_t byte_size() const noexcept { return picture.byte_size() + sizeof(Filtered); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(picture, passes_done, histogram);
  }
};

struct TilePass {
  Tile tile;
  std::size_t pass = 0;
  /// What the global operator before this pass does to each level.
  std::optional<LevelTable> table{};

  std::size_t byte_size() const noexcept { return tile.byte_size() + sizeof(TilePass); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(tile, pass, table);
  }
};

/// Operators in **passes**. All those of a pass work on one tile while it is in the cache, and only
/// a global operator ends a pass.
class Chain {
 public:
  explicit Chain(const std::vector<Operator>& operators);

  bool has_pass_left(const Filtered& filtered) const {
    return filtered.passes_done < passes_.size();
  }

  /// See `cut_into_tiles` for their count.
  std::vector<TilePass> split(const Filtered& filtered, int tiles) const;
  Filtered apply(const TilePass& part) const;
  static Filtered merge(const std::vector<Filtered>& parts);

 private:
  std::vector<std::vector<Operator>> passes_;
};

}  // namespace tagflow::vision
