#pragma once

#include <tagflow/graph/tag.hpp>

#include <cstddef>
#include <cstdint>

#include "clock.hpp"

namespace tagflow::detail {

struct Context;

/// A tag as the interpreter carries it: of constant size, however deep it lies.
struct Position {
  Age age = 0;
  /// The innermost context; null at the level of whole ages, unless the work is borrowed.
  Context* context = nullptr;
  std::size_t index = 0;
  std::uint32_t depth = 0;
  /// The rank that does the age's concurrent work. It is routing, and no part of the tag.
  Rank home = 0;
  /// In a live stream, the age's deadline on the run's clock. Nor is that part of the tag.
  Clock::time_point due = never;
};

/// What the items of a batch differ in: the age, or inside a context the index.
inline std::uint64_t coordinate(const Position& position) {
  return position.depth == 0 ? position.age : position.index;
}

/// Moves on by so many items of a batch.
inline void move_on(Position& position, std::uint64_t items) {
  if (position.depth == 0) {
    position.age += items;
  } else {
    position.index += items;
  }
}

inline Position after(Position position, std::uint64_t items) {
  move_on(position, items);
  return position;
}

Tag to_tag(const Position& position);

}  // namespace tagflow::detail
