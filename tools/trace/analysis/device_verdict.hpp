#pragma once

#include <optional>

#include "trace/analysis/bottleneck.hpp"
#include "trace/analysis/evidence.hpp"

// The rules that find a bottleneck in a device. docs/tracing.md lists their thresholds.

namespace tagflow::trace {

/// A queue is so full that the workers, the window and the serial nodes only seem to be at fault.
std::optional<Bottleneck> saturated_device(const Evidence& evidence);

/// A device is given launches for most of the run, but finishes each before the next is there.
std::optional<Bottleneck> short_launches(const Evidence& evidence);

/// A device is at work for half of the run. That says little unless no other rule holds.
std::optional<Bottleneck> awaited_device(const Evidence& evidence);

}  // namespace tagflow::trace
