#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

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

  /// Removes an alarm that is due. Null if there is none, or its run has ended.
  std::shared_ptr<ActiveRun> take_due() {
    const std::scoped_lock lock(mutex_);
    if (!is_due()) {
      return nullptr;
    }
    const auto alarm = alarms_.extract(alarms_.begin());
    next_ = alarms_.empty() ? never : alarms_.begin()->first;
    return alarm.mapped().lock();
  }

 private:
  std::mutex mutex_;
  std::multimap<Clock::time_point, std::weak_ptr<ActiveRun>> alarms_;
  std::atomic<Clock::time_point> next_ = never;
};

}  // namespace tagflow::detail
