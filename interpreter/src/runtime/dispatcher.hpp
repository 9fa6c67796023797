#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "engine.hpp"
#include "runtime/alarm_clock.hpp"
#include "runtime/run_table.hpp"
#include "transport/network.hpp"
#include "workers/scheduler.hpp"
#include "workers/work_supply.hpp"

namespace tagflow::detail {

/// Feeds events to the active runs, and carries out their effects: instructions go to the
/// scheduler and parcels to the network. It has no thread of its own. Thread-safe.
class Dispatcher final : public WorkSupply {
 public:
  Dispatcher(std::shared_ptr<Transport> transport, int threads);

  /// Collective: tells the other ranks, and waits for them. No run may be active.
  ~Dispatcher();

  void start(const std::shared_ptr<ActiveRun>& run, const std::optional<Failure>& refusal);
  void cancel(const std::shared_ptr<ActiveRun>& run);
  void request_status(const std::shared_ptr<ActiveRun>& run);
  void tick(const std::shared_ptr<ActiveRun>& run);
  void hear_host(const std::shared_ptr<ActiveRun>& run, Guest guest);

  /// The sequential driver: fires the next instruction on the caller's own stack, where a debugger
  /// expects it. Returns false if there is none.
  bool fire_in_sequence();

  void fire(Job&& job, FiringHost& host, Effects& effects) override;
  bool poll(const FiringHost& host, Effects& effects) override;
  void run_dry(const FiringHost& host, Effects& effects) override;
  void idle(const FiringHost& host, Effects& effects) override;
  std::optional<Clock::duration> limit_sleep(Clock::duration pause) const override;

  /// Polls from a thread that is no worker. Unless `any_thread_may_poll`, that must be the
  /// program's own.
  bool poll_from_outside();
  /// Rings the alarms that are due, from any thread that is no worker.
  void ring_from_outside();
  bool any_thread_may_poll() const noexcept { return any_thread_may_poll_; }

  Scheduler& scheduler() noexcept { return scheduler_; }
  Network& network() noexcept { return network_; }
  const RunTable& runs() const noexcept { return runs_; }

 private:
  /// The pool that new jobs go to; none on a thread that is no worker.
  using PoolNumber = std::optional<int>;

  void schedule(const Job& cause, int thread, Effects& effects);
  void lend(const std::shared_ptr<ActiveRun>& run, PoolNumber pool, Effects& effects);
  void ring(PoolNumber pool, Effects& effects);
  void set_alarms(const std::shared_ptr<ActiveRun>& run, Effects& effects);
  std::optional<Clock::duration> pause_between_polls(Clock::duration pause) const;
  bool exchange_parcels(PoolNumber pool, Effects& effects);
  void deliver(const Incoming& incoming, PoolNumber pool, Effects& effects);
  void carry_out(const std::shared_ptr<ActiveRun>& run, PoolNumber pool, Effects& effects);

  Network network_;
  bool any_thread_may_poll_;
  Scheduler scheduler_;
  RunTable runs_;
  AlarmClock alarms_;
  /// Several of the program's threads may be waiting for sequential runs.
  std::mutex sequence_;
  /// When the pools may next be searched for instructions to lend.
  std::atomic<Clock::time_point> next_search_;
};

}  // namespace tagflow::detail
