#pragma once

#include <tagflow/interpreter/report.hpp>

#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "dataflow/layout.hpp"
#include "simulator/machine.hpp"
#include "simulator/virtual_network.hpp"
#include "trace/trace_file.hpp"

namespace tagflow::detail {

struct SimulationResult {
  /// Its time is virtual.
  Report report;
  /// What each rank was told at the end, which is the same for all.
  std::vector<Outcome> outcomes;
  /// By rank.
  std::vector<MessageCount> messages;
  std::vector<std::string> notices;
};

/// The machine as its rank 0 sees it. Its hosts are named host0, host1 and so on.
Cluster cluster_of(const Machine& machine);

/// For the trace of a simulation.
struct SimulatedTrace {
  RunTrace destination;
  /// What a rank's own clock shows, at a true time.
  std::function<Clock::time_point(Rank, Clock::time_point)> clock =
      [](Rank /*rank*/, Clock::time_point time) { return time; };
};

/// Runs the real interpreter on all the ranks of `machine`, in this thread and in virtual time. The
/// same machine and program give the same events every time. The ranks share the graph's kernels,
/// and values cross between them in parcels. A request to `cancel` goes to the last rank.
SimulationResult simulate(const Layout& layout, const Machine& machine,
                          const std::stop_token& cancel = {},
                          const std::optional<SimulatedTrace>& trace = {});

/// One of several runs that share a machine. Its times count from the simulation's beginning.
struct SimulatedRun {
  Layout layout;
  Clock::duration start{};
  std::optional<Clock::duration> cancel{};
};

/// The same for runs that may overlap, listed in the order of their starts. Each result has the
/// messages and notices of all.
std::vector<SimulationResult> simulate_together(std::span<const SimulatedRun> runs,
                                                const Machine& machine);

/// For a kernel in the simulator: the true time since the simulation began.
Clock::duration simulated_time();

/// For a kernel in the simulator: keeps its worker busy for so much virtual time.
void simulate_work(Clock::duration duration);

/// The same, for time that needs no core, and so is the same on any.
void simulate_blocking(Clock::duration duration);

}  // namespace tagflow::detail
