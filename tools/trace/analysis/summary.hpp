#pragma once

#include <cstdint>
#include <vector>

#include "trace/analysis/bottleneck.hpp"
#include "trace/analysis/latency.hpp"
#include "trace/analysis/load.hpp"
#include "trace/analysis/path.hpp"
#include "trace/analysis/timing.hpp"
#include "trace/model/traced_run.hpp"

namespace tagflow::trace {

/// All that the readers say about a run as a whole.
struct Summary {
  Load load;
  /// By the time at which they ended.
  std::vector<Passage> passages;
  Quantiles latency;
  Path critical_path;
  /// Up to ten, the slowest first. Those of a live source, which may wait for its items, are left
  /// out.
  std::vector<FiringId> slowest;
  Timing timing;
  Bottleneck bottleneck;
};

/// Takes time and memory in proportion to the run's events.
Summary summarise(const TracedRun& run);

}  // namespace tagflow::trace
