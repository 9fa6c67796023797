#pragma once

#include "trace/model/traced_run.hpp"
#include "trace/reading/trace_blocks.hpp"

namespace tagflow::trace {

/// Fills in the threads, firings, inputs, notes, transfers and credit waits of a run that has its
/// `setup`. Their times are still the file's. Throws Nonsense.
void read_events(const RunBlocks& blocks, TracedRun& run);

}  // namespace tagflow::trace
