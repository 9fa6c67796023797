#pragma once

#include <tagflow/graph/pooled.hpp>
#include <tagflow/skeletons/filters/detail/raw_items.hpp>

#include <algorithm>
#include <cstddef>

#include "filters/compiling/geometry.hpp"

namespace tagflow::detail::filters {

/// Consecutive items of one tape, in two pieces: what is left of earlier chunks, and the newest.
struct Stretch {
  Count first = 0;
  RawItems older{};
  RawItems newer{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(first, older, newer);
  }
};

using Stretches = PooledVector<Stretch>;

inline Count end_of(const Stretch& stretch) {
  return stretch.first + stretch.older.size + stretch.newer.size;
}

/// Where an item lies, and how many of its piece lie before it, and from it on.
struct Spot {
  const std::byte* item = nullptr;
  std::size_t before = 0;
  std::size_t rest = 0;
};

inline Spot locate(const Stretch& stretch, Count position) {
  const bool is_older = position - stretch.first < stretch.older.size;
  const RawItems& piece = is_older ? stretch.older : stretch.newer;
  const std::size_t before = position - stretch.first - (is_older ? 0 : stretch.older.size);
  return {piece.data + (before * piece.type->size), before, piece.size - before};
}

/// What it has of `extent`.
inline Stretch part_of(const Stretch& stretch, Extent extent) {
  const auto cut = [extent](const RawItems& piece, Count start) {
    const Count first = std::clamp(extent.first, start, start + piece.size);
    return slice_of(piece, first - start,
                    std::clamp(extent.end, first, start + piece.size) - first);
  };
  return {std::clamp(extent.first, stretch.first, end_of(stretch)),
          cut(stretch.older, stretch.first),
          cut(stretch.newer, stretch.first + stretch.older.size)};
}

}  // namespace tagflow::detail::filters
