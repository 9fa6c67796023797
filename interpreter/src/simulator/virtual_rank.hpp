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
#include "workers/pool.hpp"

namespace tagflow::detail {

/// What the ranks of one simulation share.
struct World {
  const Machine& machine;
  Agenda& agenda;
  VirtualNetwork& network;
  std::vector<std::unique_ptr<VirtualCarrier>> carriers{};
  std::vector<VirtualCarrier*> spare_carriers{};
  std::vector<std::string> notices{};
  int ranks_done = 0;
  /// By host: how many workers are kept busy by a kernel.
  std::vector<std::size_t> busy_cores = std::vector<std::size_t>(machine.workers.size());
};

/// One rank in the simulator. It drives its Execution as the real workers and monitor do: workers
/// receive between instructions, wake the later the longer they have been idle, and a rank whose
/// workers are all in kernels sees its messages at the monitor's next poll.
class VirtualRank {
 public:
  VirtualRank(World& world, Layout layout, const TraceSetting& trace);

  void start();
  void cancel();
  void deliver(Incoming incoming);

  const std::optional<Outcome>& outcome() const noexcept { return outcome_; }

 private:
  struct VirtualWorker {
    /// Unset while it is busy, or about to be.
    std::optional<Clock::time_point> idle_since{};
    /// Its kernels whose wait is over.
    std::deque<VirtualCarrier*> due{};
  };

  void take_turn(int worker);
  void fire(Instruction instruction, int worker);
  void resume(VirtualCarrier& carrier);
  void work(VirtualCarrier& carrier, Clock::duration duration);
  void hold_worker(VirtualCarrier& carrier, Clock::duration duration, Agenda::Event at_end);
  void charge_for(const Parcel& parcel);
  void wake(int worker, Clock::duration delay);
  std::optional<int> idle_worker() const;
  void add_fireable(Instruction instruction);
  void monitor();
  void tick();
  void lend_if_all_are_busy();
  void receive_all();
  void lend();
  void carry_out(Effects& effects);

  World& world_;
  Rank rank_;
  double slowdown_;
  Execution execution_;
  std::vector<VirtualWorker> workers_;
  /// How many of them are kept busy by a kernel.
  int in_kernels_ = 0;
  std::vector<Incoming> inbox_;
  MonitorPace monitor_pace_;
  bool monitor_is_due_ = false;
  /// Processor time that the interpreter has used, and that the next free worker must serve.
  Clock::duration overhead_{};
  Effects effects_;
  std::optional<Outcome> outcome_;
  std::unique_ptr<Pool> pool_ = std::make_unique<Pool>();
};

}  // namespace tagflow::detail
