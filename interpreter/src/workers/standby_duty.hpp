#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "dataflow/firing/call_marker.hpp"
#include "dataflow/firing/firing_host.hpp"

namespace tagflow::detail {

/// One call that a worker is blocked in.
struct BlockedCall {
  const CallMarker* marker = nullptr;
  CallMarker::CallNumber number = 0;

  bool operator==(const BlockedCall&) const = default;
};

inline bool is_still_blocked(const BlockedCall& call) {
  return call.marker != nullptr && call.marker->current() == call.number;
}

/// Tells a standby thread when to work: from `assign` until the blocked call returns, or until the
/// standby finds nothing to do. Thread-safe.
class StandbyDuty {
 public:
  bool is_on() const { return is_still_blocked(call()); }

  BlockedCall call() const {
    const std::scoped_lock lock(mutex_);
    return call_;
  }

  /// Returns false unless the standby is waiting for a duty.
  bool assign(const BlockedCall& call) {
    const std::scoped_lock lock(mutex_);
    if (!is_free_) {
      return false;
    }
    is_free_ = false;
    call_ = call;
    changed_.notify_one();
    return true;
  }

  /// Returns false unless the standby is still at work for a call that has returned.
  bool prolong(const BlockedCall& call) {
    const std::scoped_lock lock(mutex_);
    if (is_free_ || is_still_blocked(call_)) {
      return false;
    }
    call_ = call;
    return true;
  }

  /// For the standby: ends its duty, and sleeps until the next, the deadline, `alarm` or `close`.
  void wait_for_next(Clock::time_point deadline, const std::atomic<bool>& alarm) {
    std::unique_lock lock(mutex_);
    call_ = {};
    is_free_ = true;
    changed_.wait_until(lock, deadline, [&] { return !is_free_ || alarm || closed_; });
    is_free_ = false;
  }

  /// Call it after setting the alarm.
  void wake() {
    const std::scoped_lock lock(mutex_);
    changed_.notify_one();
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_one();
  }

 private:
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  BlockedCall call_;
  bool is_free_ = true;
  bool closed_ = false;
};

}  // namespace tagflow::detail
