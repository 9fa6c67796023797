#pragma once

#include "dataflow/effects.hpp"
#include "dataflow/firing/firing_host.hpp"
#include "workers/job.hpp"

namespace tagflow::detail {

/// What workers need from the rest of the runtime. New jobs appear in the scheduler.
class WorkSupply {
 public:
  WorkSupply(const WorkSupply&) = delete;
  WorkSupply& operator=(const WorkSupply&) = delete;

  virtual void fire(Job&& job, FiringHost& host, Effects& effects) = 0;

  /// Exchanges messages with the other ranks. Returns whether any arrived.
  virtual bool poll(const FiringHost& host, Effects& effects) = 0;

  /// Says that a worker has just run out of work.
  virtual void run_dry(const FiringHost& host, Effects& effects) = 0;
  /// Says that a worker has looked for a while, and found nothing to fire.
  virtual void idle(const FiringHost& host, Effects& effects) = 0;

  /// How long an idle worker may sleep without polling, given the pause that its idle time
  /// suggests. None if it may sleep until it is woken.
  virtual std::optional<Clock::duration> limit_sleep(Clock::duration pause) const = 0;

 protected:
  WorkSupply() = default;
  ~WorkSupply() = default;
};

}  // namespace tagflow::detail
