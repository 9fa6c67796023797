#pragma once

// The firing rule of a sweep. Ranks apply it to the pieces that they hold, and the tracker to all
// that have been stored anywhere. A `measure` is null until the generation has one.

#include "arrays/presence.hpp"
#include "arrays/system_plan.hpp"

namespace tagflow::detail {

/// The array's extents, with those that `fetch` subscripts as far as `presence` has grown.
Point extents_for(const Access& fetch, const Presence& presence);

inline Point extents_for(const Access& fetch, const Measure* measure) {
  return measure != nullptr ? extents_for(fetch, measure->presence) : fetch.array->extents;
}

/// The whole slices of `fetch` in which there is anything.
Region slices_begun(const Access& fetch, const Presence& presence);

/// The positions that `fetch` must wait for.
Region missing_for(const FetchPlan& fetch, const Presence& here, const Measure* measure);

/// Those of `instances` that exist and lack nothing, as far as `fetch` goes.
Region met_by(const FetchPlan& fetch, const Presence& here, const Measure* measure,
              const Box& instances);

/// Whether a measure of just this `presence` could meet more than it does without.
bool waits_for_measure(const FetchPlan& fetch, const Presence& presence);

}  // namespace tagflow::detail
