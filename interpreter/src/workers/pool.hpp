#pragma once

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "workers/job.hpp"

namespace tagflow::detail {

/// Fireable instructions, oldest age first. Any thread may take from it without its owner's help.
/// It has its own cache lines, so a worker that is left alone shares none.
class alignas(64) Pool {
 public:
  void push(Job job) {
    const std::scoped_lock lock(mutex_);
    heap_.push_back(std::move(job));
    std::ranges::push_heap(heap_, comes_later);
    if (heap_.size() == 1) {
      has_jobs_ = true;
    }
  }

  std::optional<Job> pop() {
    if (empty()) {
      return std::nullopt;
    }
    const std::scoped_lock lock(mutex_);
    if (heap_.empty()) {
      return std::nullopt;
    }
    std::ranges::pop_heap(heap_, comes_later);
    Job job = std::move(heap_.back());
    heap_.pop_back();
    has_jobs_.store(!heap_.empty(), std::memory_order_relaxed);
    return job;
  }

  bool empty() const noexcept { return !has_jobs_; }

 private:
  static bool comes_later(const Job& left, const Job& right) {
    return precedes(right.instruction, left.instruction);
  }

  std::mutex mutex_;
  std::vector<Job> heap_;
  std::atomic<bool> has_jobs_ = false;
};

}  // namespace tagflow::detail
