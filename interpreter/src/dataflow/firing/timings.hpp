#pragma once

#include <tagflow/graph/node.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "clock.hpp"

namespace tagflow::detail {

/// How long a call of each node takes on this rank. An estimate rises at once and falls slowly, and
/// a node that has not been timed is taken to be slow: a wrong guess then only costs some overhead.
/// Thread-safe; of two samples at once, one may be lost.
class Timings {
 public:
  /// What is over sooner than a sleeping worker could be woken for it.
  static constexpr Clock::duration moment = std::chrono::microseconds(5);
  /// The work that one worker may take on at once, while others might have none.
  static constexpr Clock::duration grain = std::chrono::microseconds(200);

  explicit Timings(NodeId nodes) : records_(nodes) {}

  Clock::duration call_time(NodeId node) const {
    return records_[node].call_time.load(std::memory_order_relaxed);
  }

  bool is_within(Clock::duration time, NodeId node, std::size_t calls) const {
    return call_time(node) * static_cast<Clock::rep>(calls) <= time;
  }

  /// At least one.
  std::size_t calls_within(Clock::duration time, NodeId node) const;

  /// Reading the clock costs as much as a quick instruction, which is so timed once a tick only.
  bool wants_sample(NodeId node, std::size_t calls) const {
    return calls > 1 || call_time(node) > moment ||
           records_[node].sampled_at.load(std::memory_order_relaxed) != ticks();
  }

  struct Sample {
    Clock::time_point start;
    Clock::time_point end;
    std::size_t calls = 1;
    bool may_block = false;
  };

  void add(NodeId node, const Sample& sample);

  /// The node is taken to be slow from now on, whatever its samples say.
  void give_up_on(NodeId node);

  void tick() { ticks_.fetch_add(1, std::memory_order_relaxed); }
  std::uint32_t ticks() const { return ticks_.load(std::memory_order_relaxed); }

 private:
  static constexpr Clock::duration not_timed = std::chrono::minutes(1);

  struct Record {
    std::atomic<Clock::duration> call_time = not_timed;
    std::atomic<std::uint32_t> sampled_at = 0;
    std::atomic<bool> is_given_up = false;
    /// Only for a node that may block, which is serial.
    Clock::time_point slow_until;
  };

  std::vector<Record> records_;
  std::atomic<std::uint32_t> ticks_ = 0;
};

}  // namespace tagflow::detail
