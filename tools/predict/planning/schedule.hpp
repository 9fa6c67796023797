#pragma once

#include <vector>

#include "predict/machine_file.hpp"
#include "predict/planning/task_graph.hpp"

namespace tagflow::predict {

struct Schedule {
  /// By unit.
  std::vector<Rank> ranks{};
  /// All tasks, by their start.
  std::vector<TaskId> order{};
};

/// What tasks and their tokens take on a machine.
struct Costs {
  const MachineProfile& profile;
  Size size;
};

double seconds_on(Rank rank, double traced_seconds, const Costs& costs);

/// The time that a token of so many bytes takes from a processor at either end, and on the wire.
double handling_seconds(double bytes, const Costs& costs);
double wire_seconds(double bytes, const Costs& costs);

/// A mapping and an order with a low latency, going by the median times. Tasks go, those with the
/// longest way ahead first, to the rank where they end soonest. Then units are moved and swapped
/// for as long as that helps, within a fixed effort.
Schedule find_schedule(const TaskGraph& graph, const Costs& costs);

}  // namespace tagflow::predict
