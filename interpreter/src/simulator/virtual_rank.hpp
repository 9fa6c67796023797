#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dataflow/execution.hpp"
#include "runtime/monitor_pace.hpp"
#include "simulator/virtual_carrier.hpp"
#include "simulator/virtual_network.hpp"
#include "workers/group_pools.hpp"

namespace tagflow::detail {

/// What the ranks of one simulation share.
struct World {
  const Machine& machine;
  Agenda& agenda;
  VirtualNetwork& network;
  std::vector<std::unique_ptr<VirtualCarrier>> carriers{};
  std::vector<VirtualCarrier*> spare_carriers{};
  std::vector<std::string> notices{};
  /// By run: how many ranks know its outcome.
  std::vector<int> ranks_done{};
  /// By host: how many workers are kept busy by a kernel.
  std::vector<std::size_t> busy_cores = std::vector<std::size_t>(machine.workers.size());
};

/// One rank in the simulator. It drives its Executions as the real workers and monitor do: workers
/// receive between instructions, wake the later the longer they have been idle, and a rank whose
/// workers are all in kernels sees its messages at the monitor's next poll.
class VirtualRank {
 public:
  VirtualRank(World& world, Rank rank);

  /// Runs are numbered in the order of these calls, and all ranks must start each at the same time.
  void start(Layout layout, const TraceSetting& trace);
  void cancel(std::uint32_t run);
  void deliver(Incoming incoming);

  const std::optional<Outcome>& outcome(std::uint32_t run) const { return runs_[run].outcome; }

 private:
  struct VirtualWorker {
    /// Unset while it is busy, or about to be.
    std::optional<Clock::time_point> idle_since{};
    /// Its kernels whose wait is over.
    std::deque<VirtualCarrier*> due{};
  };

  struct VirtualRun {
    std::unique_ptr<Execution> execution;
    std::optional<Outcome> outcome{};
  };

  Clock::time_point local_time() const;
  /// Has each run that is not over take an `event(execution, effects)`.
  template <class Event>
  void tell_all_runs(Event event);
  void take_turn(int worker);
  std::optional<Job> take_job();
  void fire(Job job, int worker);
  void resume(VirtualCarrier& carrier);
  void work(VirtualCarrier& carrier, Clock::duration duration);
  void hold_worker(VirtualCarrier& carrier, Clock::duration duration, Agenda::Event at_end);
  void charge_for(const Parcel& parcel);
  void wake(int worker, Clock::duration delay);
  std::optional<int> idle_worker() const;
  void add_fireable(std::uint32_t run, Instruction instruction);
  void set_alarm(std::uint32_t run, Clock::time_point local);
  void monitor();
  void tick();
  void lend_if_all_are_busy();
  void receive_all();
  void lend(std::uint32_t run);
  void carry_out(std::uint32_t run, Effects& effects);

  World& world_;
  Rank rank_;
  double slowdown_;
  ClockError clock_error_;
  FairShare fair_share_;
  std::vector<VirtualRun> runs_;
  std::vector<VirtualWorker> workers_;
  /// How many of them are kept busy by a kernel.
  int in_kernels_ = 0;
  std::vector<Incoming> inbox_;
  MonitorPace monitor_pace_;
  bool monitor_is_due_ = false;
  /// Processor time that the interpreter has used, and that the next free worker must serve.
  Clock::duration overhead_{};
  Effects effects_;
  std::unique_ptr<Pool> pool_ = std::make_unique<Pool>();
  GroupPools group_pools_{fair_share_};
};

}  // namespace tagflow::detail
