#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "dataflow/instruction.hpp"

namespace tagflow::detail {

/// Lets an exclusive node's instructions out one at a time, so that none holds a worker while it
/// waits for another. Each function returns the one that has become fireable. Thread-safe.
class Turnstile {
 public:
  std::optional<Instruction> offer(Instruction instruction) {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(busy_, true)) {
      waiting_.push_back(std::move(instruction));
      return std::nullopt;
    }
    return instruction;
  }

  /// Says that the instruction that came out last is done.
  std::optional<Instruction> release() {
    const std::scoped_lock lock(mutex_);
    busy_ = !waiting_.empty();
    if (!busy_) {
      return std::nullopt;
    }
    Instruction next = std::move(waiting_.front());
    waiting_.pop_front();
    return next;
  }

  bool has_queue() {
    const std::scoped_lock lock(mutex_);
    return !waiting_.empty();
  }

  /// Takes the later half of those that wait, as far as they `may_go`.
  std::vector<Instruction> take_surplus(const std::function<bool(const Instruction&)>& may_go) {
    const std::scoped_lock lock(mutex_);
    std::vector<Instruction> surplus;
    while (surplus.size() < waiting_.size() && may_go(waiting_.back())) {
      surplus.push_back(std::move(waiting_.back()));
      waiting_.pop_back();
    }
    std::ranges::reverse(surplus);
    return surplus;
  }

 private:
  std::mutex mutex_;
  std::deque<Instruction, PoolAllocator<Instruction>> waiting_;
  bool busy_ = false;
};

}  // namespace tagflow::detail
