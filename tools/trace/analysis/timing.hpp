#pragma once

#include <tagflow/interpreter/report.hpp>

#include <cstdint>
#include <utility>
#include <vector>

#include "trace/analysis/causes.hpp"
#include "trace/analysis/misses.hpp"
#include "trace/model/traced_run.hpp"

namespace tagflow::trace {

/// How often each thing has come up, the most frequent first.
template <class Thing>
using Ranking = std::vector<std::pair<Thing, std::uint64_t>>;

struct StreamTiming {
  NodeId head = 0;
  /// An item counts once its fate is in the trace.
  LiveReport report{};
  /// Of its late and expired ages.
  Ranking<Delay> delays{};
  Ranking<NodeId> expired_before{};
};

struct RaceTiming {
  NodeId race = 0;
  DeadlineReport report{};
};

/// How a run has kept its deadlines and shares. Each list is in the order of the run's Report.
struct Timing {
  std::vector<StreamTiming> streams{};
  std::vector<RaceTiming> races{};
  /// Those of the whole run, and none unless it has ended.
  std::vector<GroupReport> groups{};
  std::vector<Miss> misses{};
  /// Whether a live source was the last to give an item. The run then took as long as that source
  /// did, and its critical path says nothing.
  bool is_paced = false;
};

Timing measure_timing(const TracedRun& run, const Causes& causes);

}  // namespace tagflow::trace
