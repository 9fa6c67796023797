#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "clock.hpp"

namespace tagflow::detail {

class ActiveRun;

/// The times at which runs want to be rung. It keeps no run alive. Thread-safe.
class AlarmClock {
 public:
  void set(Clock::time_point time, std::weak_ptr<ActiveRun> run) {
    const std::scoped_lock lock(mutex_);
    alarms_.emplace(time, std::move(run));
    next_ = alarms_.begin()->first;
  }

  Clock::time_point next() const noexcept { return next_.load(std::memory_order_relaxed); }

  /// Without any alarm, this does not even read the clock.
  bool is_due() const { return next() != never && next() <= Clock::now(); }

  /// Removes the alarms that are due, and returns those of their runs that have not ended.
  std::vector<std::shared_ptr<ActiveRun>> take_due() {
    std::vector<std::shared_ptr<ActiveRun>> runs;
    const std::scoped_lock lock(mutex_);
    const auto end = alarms_.upper_bound(Clock::now());
    for (auto alarm = alarms_.begin(); alarm != end; alarm = alarms_.erase(alarm)) {
      if (std::shared_ptr<ActiveRun> run = alarm->second.lock()) {
        runs.push_back(std::move(run));
      }
    }
    next_ = alarms_.empty() ? never : alarms_.begin()->first;
    return runs;
  }

 private:
  std::mutex mutex_;
  std::multimap<Clock::time_point, std::weak_ptr<ActiveRun>> alarms_;
  std::atomic<Clock::time_point> next_ = never;
};

}  // namespace tagflow::detail
