#pragma once

#include <map>
#include <optional>

#include "dataflow/layout.hpp"
#include "plan/plan.hpp"
#include "predict/machine_file.hpp"
#include "predict/script.hpp"
#include "simulator/simulation.hpp"

namespace tagflow::predict {

/// How many times as fast some nodes are to be.
using Speedups = std::map<NodeId, double>;

/// Fires a script's work through the real interpreter, in the simulator.
struct Replay {
  const Script& script;
  MachineProfile profile{};
  Size size{};
  Speedups speedups{};
};

/// The run's virtual length. Throws Error if its graph cannot be placed on so many ranks.
double replay_seconds(const Replay& replay);

/// The trace of a replay that follows `plan`.
TracedRun replay_planned(const Replay& replay, const detail::Plan& plan);

}  // namespace tagflow::predict
