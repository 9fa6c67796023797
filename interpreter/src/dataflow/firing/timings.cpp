#include "dataflow/firing/timings.hpp"

#include <algorithm>

namespace tagflow::detail {

std::size_t Timings::calls_within(Clock::duration time, NodeId node) const {
  return static_cast<std::size_t>(std::max<Clock::rep>(1, time / call_time(node)));
}

void Timings::give_up_on(NodeId node) {
  records_[node].is_given_up.store(true, std::memory_order_relaxed);
  records_[node].call_time.store(not_timed, std::memory_order_relaxed);
}

void Timings::add(NodeId node, const Sample& sample) {
  Record& record = records_[node];
  if (record.is_given_up.load(std::memory_order_relaxed)) {
    return;
  }
  const Clock::duration whole = sample.end - sample.start;
  const Clock::duration old = call_time(node);
  Clock::duration estimate =
      std::clamp(whole / static_cast<Clock::rep>(sample.calls), Clock::duration(1), not_timed / 2);
  if (old != not_timed) {
    estimate = std::max(estimate, old * 3 / 4);
  }
  if (sample.may_block && whole > grain) {
    // Input that comes in bursts is quick between its waits, and any call may be the next wait.
    record.slow_until = sample.end + (4 * whole);
  }
  if (sample.may_block && sample.end < record.slow_until) {
    estimate = std::max(estimate, grain);
  }
  // Every worker reads the record, so it is written only for news.
  if (std::chrono::abs(estimate - old) > old / 8) {
    record.call_time.store(estimate, std::memory_order_relaxed);
  }
  if (record.sampled_at.load(std::memory_order_relaxed) != ticks()) {
    record.sampled_at.store(ticks(), std::memory_order_relaxed);
  }
}

}  // namespace tagflow::detail
