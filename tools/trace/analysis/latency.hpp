#pragma once

#include <vector>

#include "trace/analysis/causes.hpp"
#include "trace/model/traced_run.hpp"

namespace tagflow::trace {

/// One age's way from a source to the last of its stream's sinks.
struct Passage {
  Age age = 0;
  /// When the source's call began, or if that waited or blocked, so much later.
  Time start = 0;
  Time end = 0;
  /// The sink's firing.
  FiringId last = no_firing;
};

std::vector<Passage> find_passages(const TracedRun& run, const Causes& causes);

/// By nearest rank; all zero if there are no passages.
struct Quantiles {
  Time p50 = 0;
  Time p99 = 0;
  Time max = 0;
};

Quantiles latency_of(const std::vector<Passage>& passages);

/// When the work of a source's firing began.
Time start_of_work(const TracedRun& run, FiringId firing);

}  // namespace tagflow::trace
