#include "trace/cpu_meter.hpp"

#include <sys/resource.h>

#include <ctime>
#include <utility>

namespace tagflow::detail {

std::chrono::nanoseconds thread_processor_time() noexcept {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

CpuMeter::Absence CpuMeter::sample(TraceTime now) noexcept {
  const TraceTime processor_time = thread_processor_time().count();
  const TraceTime passed = now + period - std::exchange(due_, now + period);
  const TraceTime absent =
      passed - (processor_time - std::exchange(processor_time_, processor_time));
  // Less is the noise between the two clocks.
  if (absent < period / 5) {
    return {};
  }
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  const bool has_slept = std::exchange(sleeps_, usage.ru_nvcsw) != usage.ru_nvcsw;
  return {absent, has_slept ? NoteKind::blocked : NoteKind::preempted};
}

}  // namespace tagflow::detail
