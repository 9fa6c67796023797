#pragma once

#include <string>
#include <vector>

#include "trace/analysis/load.hpp"
#include "trace/model/traced_run.hpp"

namespace tagflow::trace {

/// One thread's row in a timeline.
struct TimelineLane {
  Rank rank = 0;
  /// As in `worker 3` or `standby 4`.
  std::string name{};
  FiringId first = 0;
  FiringId end = 0;
  /// The share of the run for which it was busy.
  double use = 0;
};

/// Every worker, idle or not, and the standby threads that have fired. By rank and number.
std::vector<TimelineLane> timeline_lanes(const TracedRun& run, const Load& load);

}  // namespace tagflow::trace
