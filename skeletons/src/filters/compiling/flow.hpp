#pragma once

#include <cstdint>
#include <optional>

namespace tagflow::detail::filters {

/// A number of firings or of items, or a position among them, from the stream's start.
using Count = std::uint64_t;

/// More than any stream has.
inline constexpr Count endless = Count{1} << 62;

/// The most that one rate or weight may be, and that an edge may carry in one iteration.
inline constexpr Count most_items = Count{1} << 28;

/// How the firings of an actor go with the items at one of its inputs or outputs.
///
/// A filter moves `items` at each firing. A round-robin's firing is the move of one item, so only
/// `weight` of each `period` firings **touch** a branch, from `offset` on.
struct Flow {
  struct Initial {
    Count items = 0;
    Count window = 0;
  };

  /// None if the rate is dynamic. The functions below are not for such a flow.
  std::optional<Count> items = 1;
  /// The items that a touch looks at. With a dynamic rate, zero means no limit.
  Count window = 1;
  Count period = 1;
  Count offset = 0;
  Count weight = 1;
  /// What firing 0 does, if that differs.
  std::optional<Initial> initial{};
};

inline bool is_dynamic(const Flow& flow) {
  return !flow.items;
}

inline Count items_a_period(const Flow& flow) {
  return flow.weight * flow.items.value_or(0);
}

/// The items that so many firings move.
Count items_after(const Flow& flow, Count firings);

/// The items that so many firings look at.
Count window_after(const Flow& flow, Count firings);

/// The most firings that so many items at an input allow.
Count firings_within(const Flow& flow, Count items);

/// The firing that moves the item at `position`.
Count firing_of(const Flow& flow, Count position);

/// The fewest firings that move so many items.
inline Count firings_for(const Flow& flow, Count items) {
  return items == 0 ? 0 : firing_of(flow, items - 1) + 1;
}

}  // namespace tagflow::detail::filters
