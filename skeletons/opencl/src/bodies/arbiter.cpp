#include "bodies/arbiter.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace tagflow::opencl::detail {
namespace {

/// A device's first launch may include compiling for that size of work.
constexpr int device_trials = 3;
constexpr std::size_t times_remembered = 5;
/// Trying the slower body again thus costs about 2% of the time.
constexpr int patience = 50;

}  // namespace

Arbiter::Ruling Arbiter::rule(double size, Clock::time_point now) {
  const int size_class = std::ilogb(size + 1);
  const std::scoped_lock lock(mutex_);
  Contest& contest = contests_[size_class];
  const Processor processor = choose(contest);
  Record& chosen = processor == Processor::opencl ? contest.device : contest.cpu;
  chosen.items_begun = std::min(chosen.items_begun + 1, device_trials);
  chosen.passed_over = {};
  items_on_device_ += processor == Processor::opencl ? 1 : 0;
  return {processor, size_class, now};
}

Processor Arbiter::choose(const Contest& contest) const {
  const auto& [device, cpu] = contest;
  if (device.items_begun < device_trials) {
    return Processor::opencl;
  }
  if (cpu.items_begun == 0) {
    return Processor::cpu;
  }
  if (cpu.times.empty() || device.times.empty()) {
    return cpu.times.empty() ? Processor::opencl : Processor::cpu;
  }
  if (deserves_another_try(device) || deserves_another_try(cpu)) {
    return deserves_another_try(device) ? Processor::opencl : Processor::cpu;
  }
  return usual_time(device) * (items_on_device_ + 1) <= usual_time(cpu) ? Processor::opencl
                                                                        : Processor::cpu;
}

void Arbiter::conclude(const Ruling& ruling, std::optional<Clock::time_point> done) {
  const bool is_on_device = ruling.processor == Processor::opencl;
  const std::scoped_lock lock(mutex_);
  items_on_device_ -= is_on_device ? 1 : 0;
  if (!done) {
    return;
  }
  Clock::time_point start = ruling.start;
  if (is_on_device) {
    // The wait behind other items is not this one's time.
    start = std::max(start, device_last_done_);
    device_last_done_ = std::max(device_last_done_, *done);
  }
  if (*done <= start) {
    return;
  }
  Contest& contest = contests_[ruling.size_class];
  std::deque<Clock::duration>& times = (is_on_device ? contest.device : contest.cpu).times;
  times.push_back(*done - start);
  if (times.size() > times_remembered) {
    times.pop_front();
  }
  (is_on_device ? contest.cpu : contest.device).passed_over += *done - start;
}

Arbiter::Clock::duration Arbiter::usual_time(const Record& record) {
  std::vector times(record.times.begin(), record.times.end());
  std::ranges::sort(times);
  return times[(times.size() - 1) / 2];
}

bool Arbiter::deserves_another_try(const Record& record) {
  return record.passed_over > patience * usual_time(record);
}

}  // namespace tagflow::opencl::detail
