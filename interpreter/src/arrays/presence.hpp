#pragma once

#include <tagflow/graph/piece.hpp>
#include <tagflow/graph/shapes.hpp>

#include <algorithm>
#include <cstdint>

#include "arrays/aged_node.hpp"

namespace tagflow::detail {

/// Which positions of a generation have been stored to.
class Presence {
 public:
  void add(const ArrayShape& array, const Patch& patch);

  const Region& claimed() const noexcept { return by_depth_.front(); }

  /// What a fetch with so many subscripts can have: those lie on elements, and the rest of each
  /// slice has been claimed.
  const Region& at_depth(std::size_t subscripts) const noexcept {
    return by_depth_[std::min(subscripts, by_depth_.size() - 1)];
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(by_depth_);
  }

 private:
  /// If nothing grows, all depths are alike.
  PooledVector<Region> by_depth_{1};
};

/// Orders the elements of a set.
struct ChunkKey {
  Ages ages{};
  /// The kernel's place as it was declared.
  std::uint64_t kernel = 0;
  Point first_instance{};

  auto operator<=>(const ChunkKey&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(ages, kernel, first_instance);
  }
};

struct ChunkPlace {
  ChunkKey key{};
  /// From 0, until the set is sealed.
  Interval positions{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(key, positions);
  }
};

/// All that a generation will ever hold, on any rank.
struct Measure {
  Presence presence{};
  /// Positions that edge rules have kept from being stored to.
  Region voids{};
  /// For a set; sorted.
  PooledVector<ChunkPlace> chunks{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(presence, voids, chunks);
  }
};

/// Gives the elements of a set their positions.
void place_chunks(const ArrayShape& set, Measure& measure);

}  // namespace tagflow::detail
