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

/// Lets only so many of a node's instructions out at a time, so that the others hold no worker
/// while they wait. Each function returns the one that has become fireable. Thread-safe.
class Turnstile {
 public:
  explicit Turnstile(int turns) : free_turns_(turns) {}

  std::optional<Instruction> offer(Instruction instruction) {
    const std::scoped_lock lock(mutex_);
    if (free_turns_ == 0) {
      waiting_.push_back(std::move(instruction));
      return std::nullopt;
    }
    --free_turns_;
    return instruction;
  }

  /// Says that an instruction that came out is done.
  std::optional<Instruction> release() {
    const std::scoped_lock lock(mutex_);
    if (waiting_.empty()) {
      ++free_turns_;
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
  int free_turns_;
};

}  // namespace tagflow::detail
