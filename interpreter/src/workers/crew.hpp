#pragma once

#include <deque>

#include "workers/standby_duty.hpp"
#include "workers/worker.hpp"

namespace tagflow::detail {

/// A rank's workers, and the standby threads that replace those blocked in a source or a sink.
class Crew {
 public:
  Crew(int workers, const WorkerSetting& setting);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  /// Closes the scheduler and joins the threads. No run may be active.
  ~Crew();

  /// Puts a standby on duty for each blocked worker, if work is waiting. One thread at a time.
  void relieve_blocked_workers();
  /// For the same thread.
  bool has_standby_on_duty() const;

 private:
  bool is_relieved(const BlockedCall& call) const;
  void relieve(const BlockedCall& call);

  WorkerSetting setting_;
  std::deque<StandbyDuty> duties_;
  std::deque<Worker> threads_;
  /// Joined first, since one may still be waking a worker.
  CallThreads call_threads_;
};

}  // namespace tagflow::detail
