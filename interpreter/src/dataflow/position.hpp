#pragma once

#include <tagflow/graph/tag.hpp>

#include <cstddef>
#include <cstdint>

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
};

Tag to_tag(const Position& position);

}  // namespace tagflow::detail
