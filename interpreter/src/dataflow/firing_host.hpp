#pragma once

#include <functional>

#include "clock.hpp"

namespace tagflow::detail {

/// What a kernel needs from the thread that fires it. Each driver provides its own.
class FiringHost {
 public:
  FiringHost(const FiringHost&) = delete;
  FiringHost& operator=(const FiringHost&) = delete;

  /// Below `Cluster::threads`, and used by no other thread.
  virtual int number() const noexcept = 0;

  virtual void sleep_for(Clock::duration duration) = 0;

  /// Returns when `call` has, which does not throw.
  virtual void call_elsewhere(const std::function<void()>& call) = 0;

 protected:
  FiringHost() = default;
  ~FiringHost() = default;
};

}  // namespace tagflow::detail
