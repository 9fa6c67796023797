#pragma once

#include <chrono>

namespace tagflow::detail {

using Clock = std::chrono::steady_clock;

/// What a kernel needs from the thread that fires it. Each driver provides its own.
class FiringHost {
 public:
  FiringHost(const FiringHost&) = delete;
  FiringHost& operator=(const FiringHost&) = delete;

  /// Below `Cluster::threads`, and used by no other thread.
  virtual int number() const noexcept = 0;

  virtual void sleep_until(Clock::time_point time) = 0;

 protected:
  FiringHost() = default;
  ~FiringHost() = default;
};

}  // namespace tagflow::detail
