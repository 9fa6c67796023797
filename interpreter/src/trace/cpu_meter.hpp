#pragma once

#include <chrono>
#include <cstdint>

#include "trace/format.hpp"

namespace tagflow::detail {

/// What the calling thread has used so far.
std::chrono::nanoseconds thread_processor_time() noexcept;

/// Samples the processor time of the thread that calls it, and so finds the time that it had none.
class CpuMeter {
 public:
  /// A sample takes a system call, which this keeps to half a percent of the time.
  static constexpr TraceTime period = 50'000;

  struct Absence {
    TraceTime length = 0;
    NoteKind kind = NoteKind::preempted;
  };

  /// One that is off is never due.
  explicit CpuMeter(bool is_on) : due_(is_on ? 0 : INT64_MAX) {}

  bool is_due(TraceTime now) const noexcept { return now >= due_; }

  /// Returns how long the thread has been off the processor since the last sample, and why.
  Absence sample(TraceTime now) noexcept;

 private:
  TraceTime due_;
  TraceTime processor_time_ = 0;
  long sleeps_ = 0;
};

}  // namespace tagflow::detail
