#pragma once

#include <vector>

#include "trace/analysis/causes.hpp"
#include "trace/model/traced_run.hpp"

namespace tagflow::trace {

/// What time was spent on. The members add up to the whole.
struct TimeSplit {
  /// In kernels, whatever they did.
  Time compute = 0;
  /// In the interpreter, or waiting for a worker.
  Time queue = 0;
  Time network = 0;
  /// Waiting for a serial node to be done with earlier ages, or a fold with earlier parts.
  Time order = 0;
};

inline Time total(const TimeSplit& split) {
  return split.compute + split.queue + split.network + split.order;
}

/// A firing, and the time from the end of the one before it to its own.
struct PathStep {
  FiringId firing = 0;
  TimeSplit split{};
};

/// Firings of which each had to wait for the one before.
struct Path {
  std::vector<PathStep> steps{};
  TimeSplit split{};
};

/// The way of the last input of `last`, and of that one's last input, from a source on.
Path find_journey(const TracedRun& run, const Causes& causes, FiringId last);

/// The chain that decided the run's length. A firing follows whatever let it start: its last input,
/// its node's earlier firing, its worker's earlier firing, or the firing that freed a credit.
Path find_critical_path(const TracedRun& run, const Causes& causes);

/// The compute time of each node on `path`, by NodeId.
std::vector<Time> compute_by_node(const TracedRun& run, const Path& path);

}  // namespace tagflow::trace
