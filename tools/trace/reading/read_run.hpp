#pragma once

#include <cstddef>
#include <optional>

#include "trace/model/traced_run.hpp"
#include "trace/reading/trace_blocks.hpp"

namespace tagflow::trace {

/// Takes time and memory in proportion to the run's blocks. Throws Error if they make no sense.
TracedRun read_run(const TraceBlocks& file, std::size_t number);

/// How long the process had lived when its last runtime ended; none if the trace stops before.
std::optional<double> read_process_seconds(const TraceBlocks& file);

}  // namespace tagflow::trace
