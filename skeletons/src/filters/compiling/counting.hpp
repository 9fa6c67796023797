#pragma once

// What static rates say about a network, without firing it.

#include <tagflow/graph/pooled.hpp>

#include "filters/compiling/network.hpp"

namespace tagflow::detail::filters {

/// A number of items, or a position, for each tape.
using TapeCounts = PooledVector<Count>;

/// The most firings that the items on its inputs allow.
Count firings_allowed(const Actor& actor, const TapeCounts& items);
/// The fewest that give the items on its outputs.
Count firings_needed(const Actor& actor, const TapeCounts& items);
/// The first that moves an item at or after these positions on its outputs.
Count first_firing(const Actor& actor, const TapeCounts& positions);

/// After so many firings, it is past any initial one and has touched all its tapes. From then on it
/// behaves the same in each iteration.
inline Count firings_to_start(const Actor& actor) {
  return actor.inputs.front().flow.period + 1;
}

// These two return whether they have changed anything.

/// Raises the counts on its outputs to all that its inputs allow.
bool supply(const Actor& actor, TapeCounts& items);
/// Raises the counts on its inputs to all that its outputs need.
bool demand(const Actor& actor, TapeCounts& items);

}  // namespace tagflow::detail::filters
