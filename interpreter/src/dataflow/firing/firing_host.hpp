#pragma once

#include <functional>

#include "clock.hpp"
#include "dataflow/firing/call_marker.hpp"
#include "trace/cpu_meter.hpp"

namespace tagflow::detail {

/// What a kernel needs from the thread that fires it. Each driver provides its own.
class FiringHost {
 public:
  FiringHost(const FiringHost&) = delete;
  FiringHost& operator=(const FiringHost&) = delete;

  /// Below `Cluster::threads`, and used by no other thread.
  int number() const noexcept { return number_; }
  CallMarker& calls() noexcept { return calls_; }

  virtual void sleep_for(Clock::duration duration) = 0;

  /// Returns when `call` has, which does not throw.
  virtual void call_elsewhere(const std::function<void()>& call) = 0;

  /// The same, for a call that waits for a device.
  virtual void wait_for_device(const std::function<void()>& call) { call_elsewhere(call); }

  /// What the thread has used so far. For that thread only.
  virtual Clock::duration processor_time() const { return thread_processor_time(); }

 protected:
  explicit FiringHost(int number) : number_(number) {}
  ~FiringHost() = default;

  void renumber(int number) noexcept { number_ = number; }

 private:
  int number_;
  CallMarker calls_;
};

}  // namespace tagflow::detail
