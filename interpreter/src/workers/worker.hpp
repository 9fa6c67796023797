#pragma once

#include <chrono>
#include <cstddef>
#include <thread>

#include "transport/backoff.hpp"
#include "workers/call_marker.hpp"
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
  Worker(int number, const WorkerSetting& setting, StandbyDuty* duty);

  int number() const noexcept override { return number_; }
  void sleep_until(Clock::time_point time) override;

  const CallMarker& calls() const noexcept { return calls_; }

  /// The processor time that the thread has used.
  std::chrono::nanoseconds cpu_time();

  void join() { thread_.join(); }

 private:
  void carry();
  bool fire_next(Effects& effects);
  void rest();

  int number_;
  Scheduler& scheduler_;
  WorkSupply& supply_;
  StandbyDuty* duty_;
  CallMarker calls_;
  Backoff backoff_;
  Carriers carriers_;
  std::jthread thread_;
};

}  // namespace tagflow::detail
