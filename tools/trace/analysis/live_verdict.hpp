#pragma once

#include <optional>

#include "trace/analysis/bottleneck.hpp"
#include "trace/analysis/timing.hpp"

// A live run cannot be faster than its sources, so it is judged by what became of their items.

namespace tagflow::trace {

/// None unless an item was late or dropped, a slot was missed, or a hard deadline failed the run.
/// `overload` is what the run's load has to say, if anything.
std::optional<Bottleneck> judge_losses(const TracedRun& run, const Timing& timing,
                                       const std::optional<Bottleneck>& overload);

/// For a run without losses, whose workers were busy for the share `use` of their time.
Bottleneck judge_keeping_up(const Timing& timing, double use);

}  // namespace tagflow::trace
