#pragma once

#include <chrono>
#include <cstddef>
#include <thread>

#include "transport/backoff.hpp"
#include "workers/call_threads.hpp"
#include "workers/carriers.hpp"
#include "workers/scheduler.hpp"
#include "workers/standby_duty.hpp"
#include "workers/work_supply.hpp"

namespace tagflow::detail {

struct WorkerSetting {
  Scheduler& scheduler;
  WorkSupply& supply;
  std::size_t stack_bytes;
};

/// A thread that fetches, fires and collects instructions for itself, until the scheduler closes.
class Worker final : public FiringHost {
 public:
  /// With a `duty`, it is a standby, which works only while that is on.
  Worker(int number, const WorkerSetting& setting, CallThreads& call_threads, StandbyDuty* duty);

  void sleep_for(Clock::duration duration) override;
  void call_elsewhere(const std::function<void()>& call) override;
  void wait_for_device(const std::function<void()>& call) override;

  /// The processor time that the thread has used.
  std::chrono::nanoseconds cpu_time();

  void join() { thread_.join(); }

 private:
  template <class Suspension>
  void suspend(Suspension suspension);
  void wake(Carriers::Sleeper sleeper);

  void carry();
  bool fire_next(Effects& effects);
  void rest(Effects& effects);

  Scheduler& scheduler_;
  WorkSupply& supply_;
  CallThreads& call_threads_;
  StandbyDuty* duty_;
  Backoff backoff_;
  Carriers carriers_;
  std::jthread thread_;
};

}  // namespace tagflow::detail
