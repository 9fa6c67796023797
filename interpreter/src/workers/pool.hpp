#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "workers/job.hpp"

namespace tagflow::detail {

using JobFilter = std::function<bool(Job&)>;

/// Fireable instructions, oldest age first. Any thread may take from it without its owner's help.
/// It has its own cache lines, so a worker that is left alone shares none.
class alignas(64) Pool {
 public:
  void push(Job job);
  std::optional<Job> pop();

  /// Takes what another rank should have: of the jobs that `may_go`, the later half of those that
  /// would be fired last. In a tree that is the largest branch, and in a flat list, half of it.
  std::vector<Instruction> take_surplus(const JobFilter& may_go);

  bool empty() const noexcept { return !has_jobs_; }

 private:
  std::mutex mutex_;
  std::vector<Job> heap_;
  std::atomic<bool> has_jobs_ = false;
};

}  // namespace tagflow::detail
