#pragma once

// How items get onto a runner's tapes and off them. They pass in steps that fit the cache, however
// many there are.

#include <tagflow/graph/tag.hpp>

#include <array>
#include <memory>
#include <span>

#include "filters/running/runner.hpp"
#include "filters/running/stretch.hpp"

namespace tagflow::detail::filters {

/// Where an output goes, up to a position.
struct Drain {
  std::shared_ptr<Tape> tape;
  Count end = endless;
};

using Drains = PooledVector<Drain>;

/// Gives `runner` all that it lacks of the `inputs`, and appends its outputs to the drains. It
/// reads the inputs where they lie, and afterwards does not refer to them.
void feed_items(Runner& runner, std::span<const Stretch> inputs, std::span<const Drain> drains,
                Rank rank);

/// By how many iterations each lane is ahead of the first. They ascend.
using LaneOffsets = std::array<Count, lane_count>;

/// The same for a runner of lanes, which stands where the first lane begins. The last lane ends
/// where the inputs and the drains do, and the lanes must leave no gap. Returns false, with the
/// drains as they were, if a filter has failed.
bool feed_lanes(Runner& runner, std::span<const Stretch> inputs, std::span<const Drain> drains,
                const LaneOffsets& offsets);

}  // namespace tagflow::detail::filters
