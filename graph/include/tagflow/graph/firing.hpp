#pragma once

#include <tagflow/graph/tag.hpp>

#include <chrono>
#include <stop_token>

namespace tagflow {

/// A kernel's view of the instruction that it is running: its optional last parameter.
/// Valid only during that call, and only on the thread that made it. Only the interpreter
/// implements this class; it will gain members.
class Firing {
 public:
  Firing(const Firing&) = delete;
  Firing& operator=(const Firing&) = delete;

  virtual Age age() const noexcept = 0;

  /// The whole tag. It is built on request, so prefer `age()` in a hot kernel.
  virtual Tag tag() const = 0;

  virtual Rank rank() const noexcept = 0;

  /// The number of the thread on this rank. Standby threads come after the workers.
  virtual int worker() const noexcept = 0;

  /// Requested once the run is cancelled or has failed. A source that waits for input should then
  /// return nothing. Other kernels may ignore it: ages in flight are meant to finish.
  virtual std::stop_token stop_token() const noexcept = 0;

  /// Waits while the worker fires other instructions, which share its `thread_local`s and `errno`.
  virtual void sleep_until(std::chrono::steady_clock::time_point time) = 0;

  template <class Rep, class Period>
  void sleep_for(std::chrono::duration<Rep, Period> duration) {
    using Clock = std::chrono::steady_clock;
    sleep_until(Clock::now() + std::chrono::ceil<Clock::duration>(duration));
  }

 protected:
  Firing() = default;
  ~Firing() = default;
};

}  // namespace tagflow
