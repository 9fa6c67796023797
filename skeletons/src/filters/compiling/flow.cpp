#include "filters/compiling/flow.hpp"

#include <algorithm>

namespace tagflow::detail::filters {
namespace {

/// Most divisors here are 1, and a small module's call has no time to divide by that.
Count quotient(Count dividend, Count divisor) {
  return divisor > 1 ? dividend / divisor : dividend;
}

Count initial_firings(const Flow& flow) {
  return flow.initial ? 1 : 0;
}

Count touches_after(const Flow& flow, Count firings) {
  const Count regular = firings - initial_firings(flow);
  if (flow.period == flow.weight) {
    return regular;
  }
  const Count periods = regular / flow.period;
  const Count rest = regular - (periods * flow.period);
  return (periods * flow.weight) + std::clamp(rest, flow.offset, flow.offset + flow.weight) -
         flow.offset;
}

Count firing_of_touch(const Flow& flow, Count touch) {
  const Count periods = quotient(touch, flow.weight);
  return initial_firings(flow) + (periods * flow.period) + flow.offset +
         (touch - (periods * flow.weight));
}

}  // namespace

Count items_after(const Flow& flow, Count firings) {
  if (firings == 0 || firings >= endless) {
    return firings;
  }
  return flow.initial.value_or(Flow::Initial()).items +
         (touches_after(flow, firings) * flow.items.value_or(0));
}

Count window_after(const Flow& flow, Count firings) {
  if (firings == 0) {
    return 0;
  }
  const Count lookahead =
      touches_after(flow, firings) > 0 ? flow.window - flow.items.value_or(0) : 0;
  return std::max(flow.initial.value_or(Flow::Initial()).window,
                  items_after(flow, firings) + lookahead);
}

Count firings_within(const Flow& flow, Count items) {
  const Flow::Initial initial = flow.initial.value_or(Flow::Initial());
  if (items >= endless) {
    return endless;
  }
  if (items < initial.window) {
    return 0;
  }
  const Count regular = items - initial.items;
  const Count touches =
      regular < flow.window ? 0 : quotient(regular - flow.window, flow.items.value_or(1)) + 1;
  return firing_of_touch(flow, touches);
}

Count firing_of(const Flow& flow, Count position) {
  const Count first = flow.initial.value_or(Flow::Initial()).items;
  return position < first
             ? 0
             : firing_of_touch(flow, quotient(position - first, flow.items.value_or(1)));
}

}  // namespace tagflow::detail::filters
