#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "spin_lock.hpp"
#include "workers/job.hpp"

namespace tagflow::detail {

using JobFilter = std::function<bool(const Job&)>;

/// Fireable instructions, oldest age first. Any thread may take from it without its owner's help.
/// It has its own cache lines, so a worker that is left alone shares none.
class alignas(64) Pool {
 public:
  void push(Job&& job);
  std::optional<Job> pop();
  /// The first to be fired of one run's jobs.
  std::optional<Job> pop_of(std::uint32_t run_number);
  /// What `pop` would give. There must be one, and no other thread may use the pool meanwhile.
  const Instruction& peek() const { return jobs_.back().instruction; }
  /// For another worker: the job of the oldest age that its owner would fire last. In a tree that
  /// is the largest branch, so the thief need not soon come back.
  std::optional<Job> steal();

  /// Takes what another rank should have: of the jobs that `may_go`, the later half of those that
  /// would be fired last. In a tree that is the largest branch, and in a flat list, half of it.
  std::vector<Instruction> take_surplus(const JobFilter& may_go);

  bool empty() const noexcept { return !has_jobs_.load(std::memory_order_relaxed); }

 private:
  using Jobs = std::deque<Job, PoolAllocator<Job>>;

  void note_size() { has_jobs_.store(!jobs_.empty(), std::memory_order_relaxed); }

  SpinLock mutex_;
  /// Sorted, the next to be fired last. Work goes depth first, so most jobs are added there too.
  Jobs jobs_;
  std::atomic<bool> has_jobs_ = false;
};

}  // namespace tagflow::detail
