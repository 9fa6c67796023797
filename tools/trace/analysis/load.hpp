#pragma once

#include <cstdint>
#include <vector>

#include "trace/analysis/device_load.hpp"
#include "trace/model/traced_run.hpp"

namespace tagflow::trace {

struct NodeLoad {
  /// The calls that returned, as in the run's report: in all, and by rank.
  std::uint64_t count = 0;
  std::vector<std::uint64_t> counts{};
  std::uint64_t skips = 0;
  /// The time for which it held a worker, its opening and finishing included.
  Time kernel = 0;
  Time dispatch = 0;
  /// The length of its opening and finishing, waits included.
  Time opening = 0;
  // The parts of `kernel` in which it had no processor.
  Time blocked = 0;
  Time preempted = 0;
  /// Beside `kernel`: the time for which it waited through its Firing, or as a live source was
  /// blocked.
  Time waited = 0;
};

inline Time processor_time(const NodeLoad& node) {
  return node.kernel - node.blocked - node.preempted;
}

/// The tokens that went from one rank to another.
struct LinkLoad {
  Rank from = 0;
  Rank to = 0;
  std::uint64_t transfers = 0;
  std::uint64_t loans = 0;
  std::uint64_t bytes = 0;
};

/// Where a run's time and bytes went.
struct Load {
  /// By NodeId.
  std::vector<NodeLoad> nodes{};
  /// Kernel and dispatch time, by rank and then by the number of the thread. Every worker is there.
  std::vector<std::vector<Time>> busy{};
  /// Those that were used.
  std::vector<LinkLoad> links{};
  /// In the order of `TracedRun::devices`.
  std::vector<DeviceLoad> devices{};
};

Load measure_load(const TracedRun& run);

/// `time` as a share of the run's length.
double share_of(Time time, const TracedRun& run);

/// The share of their time for which a rank's workers were busy, and for which all were.
double use_of_rank(const Load& load, const TracedRun& run, Rank rank);
double use_of_workers(const Load& load, const TracedRun& run);

}  // namespace tagflow::trace
