#include "filters/compiling/counting.hpp"

#include <algorithm>
#include <utility>

namespace tagflow::detail::filters {
namespace {

bool raise(Count& count, Count least) {
  return std::exchange(count, std::max(count, least)) < least;
}

}  // namespace

Count firings_allowed(const Actor& actor, const TapeCounts& items) {
  Count firings = endless;
  for (const Connection& input : actor.inputs) {
    firings = std::min(firings, firings_within(input.flow, items[input.tape]));
  }
  return firings;
}

Count firings_needed(const Actor& actor, const TapeCounts& items) {
  Count firings = 0;
  for (const Connection& output : actor.outputs) {
    firings = std::max(firings, firings_for(output.flow, items[output.tape]));
  }
  return firings;
}

Count first_firing(const Actor& actor, const TapeCounts& positions) {
  Count first = endless;
  for (const Connection& output : actor.outputs) {
    first = std::min(first, firing_of(output.flow, positions[output.tape]));
  }
  return first;
}

bool supply(const Actor& actor, TapeCounts& items) {
  const Count firings = firings_allowed(actor, items);
  bool has_changed = false;
  for (const Connection& output : actor.outputs) {
    has_changed = raise(items[output.tape], items_after(output.flow, firings)) || has_changed;
  }
  return has_changed;
}

bool demand(const Actor& actor, TapeCounts& items) {
  const Count firings = firings_needed(actor, items);
  bool has_changed = false;
  for (const Connection& input : actor.inputs) {
    has_changed = raise(items[input.tape], window_after(input.flow, firings)) || has_changed;
  }
  return has_changed;
}

}  // namespace tagflow::detail::filters
