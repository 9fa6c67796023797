#pragma once

#include <span>

#include "filters/compiling/network.hpp"
#include "filters/running/tape.hpp"

namespace tagflow::detail::filters {

/// Has a splitter, a joiner or a delay that has made so many `firings` make all that its inputs
/// allow. Returns how many it has made then.
Count forward(const Actor& actor, Count firings, std::span<Tape> tapes);

}  // namespace tagflow::detail::filters
