#include "workers/scheduler.hpp"

#include <algorithm>
#include <memory>
#include <span>
#include <utility>

namespace tagflow::detail {
namespace {

/// The queue grows past this as needed.
constexpr std::size_t first_inbox_nodes = 64;

}  // namespace

Scheduler::Scheduler(int threads)
    : pools_(static_cast<std::size_t>(threads)), inbox_(first_inbox_nodes) {}

void Scheduler::push(int thread, Job&& job) {
  if (job.account != nullptr) [[unlikely]] {
    group_pools_.push(std::move(job));
    return;
  }
  if (job.instruction.urgency == Urgency::last) {
    source_calls_.push(std::move(job));
    return;
  }
  const auto own = static_cast<std::size_t>(thread);
  std::size_t in_use = pools_in_use_;
  while (own >= in_use && !pools_in_use_.compare_exchange_weak(in_use, own + 1)) {
  }
  pools_[own].push(std::move(job));
}

void Scheduler::post(Job job) {
  ++posted_;
  inbox_.push(std::make_unique<Job>(std::move(job)).release());
  // Both sides are sequentially consistent here, so at least one of them sees the other.
  share();
}

std::optional<Job> Scheduler::take(int thread) {
  if (posted_ > 0) {
    inbox_.consume_all([&](Job* posted) {
      const std::unique_ptr<Job> job(posted);
      push(thread, std::move(*job));
      --posted_;
    });
  }
  std::optional<Job> job = group_pools_.empty() ? find(thread) : find_by_share(thread);
  if (job) {
    share();
  }
  return job;
}

std::optional<Job> Scheduler::find_by_share(int thread) {
  std::optional<Job> job = group_pools_.pop(has_ungrouped_work());
  if (!job) {
    job = find(thread);
  }
  // Another worker may have been quicker at the ungrouped job that had the turn.
  return job ? std::move(job) : group_pools_.pop(false);
}

void Scheduler::favour(std::optional<std::uint64_t> run) {
  const std::int64_t number = run ? static_cast<std::int64_t>(*run) : -1;
  // Every worker reads it for every job, so it is written only for news.
  if (favoured_.load(std::memory_order_relaxed) != number) {
    favoured_.store(number, std::memory_order_relaxed);
  }
}

std::optional<Job> Scheduler::find_favoured(int thread, std::uint32_t run_number) {
  std::optional<Job> job = pools_[static_cast<std::size_t>(thread)].pop_of(run_number);
  return job ? std::move(job) : source_calls_.pop_of(run_number);
}

std::optional<Job> Scheduler::find(int thread) {
  if (const std::int64_t run = favoured_.load(std::memory_order_relaxed); run >= 0) [[unlikely]] {
    if (std::optional<Job> job = find_favoured(thread, static_cast<std::uint32_t>(run))) {
      return job;
    }
  }
  std::optional<Job> job = pools_[static_cast<std::size_t>(thread)].pop();
  if (!job) {
    job = find_elsewhere(thread);
  }
  return job;
}

std::optional<Job> Scheduler::find_elsewhere(int thread) {
  const auto own = static_cast<std::size_t>(thread);
  const std::size_t in_use = pools_in_use_;
  for (std::size_t step = 1; step <= in_use; ++step) {
    if (auto job = pools_[(own + step) % in_use].steal()) {
      return job;
    }
  }
  return source_calls_.pop();
}

bool Scheduler::has_surplus() const {
  return !has_sleepers() && (has_pooled_jobs() || !group_pools_.empty());
}

std::vector<Instruction> Scheduler::take_surplus(const JobFilter& may_go) {
  for (Pool& pool : std::span(pools_).first(pools_in_use_)) {
    if (std::vector<Instruction> surplus = pool.take_surplus(may_go); !surplus.empty()) {
      return surplus;
    }
  }
  return group_pools_.take_surplus(may_go);
}

void Scheduler::share() {
  // A worker that goes to sleep at this very moment may miss the work, and be missed. To rule that
  // out would cost every job a fence. Whoever left it goes on to look again, as does the monitor.
  if (has_sleepers() && has_work()) {
    wake_one();
  }
}

void Scheduler::wake_one() {
  const std::scoped_lock lock(mutex_);
  wake_.notify_one();
}

void Scheduler::wake_all() {
  const std::scoped_lock lock(mutex_);
  wake_.notify_all();
}

bool Scheduler::sleep(Clock::time_point deadline, const std::atomic<bool>& alarm) {
  std::unique_lock lock(mutex_);
  ++sleepers_;
  const bool woken = closed_ || alarm || has_work() ||
                     wake_.wait_until(lock, deadline) == std::cv_status::no_timeout;
  --sleepers_;
  return woken;
}

bool Scheduler::has_work() const {
  return posted_ > 0 || has_ungrouped_work() || !group_pools_.empty();
}

bool Scheduler::has_ungrouped_work() const {
  return !source_calls_.empty() || has_pooled_jobs();
}

bool Scheduler::has_pooled_jobs() const {
  return !std::ranges::all_of(std::span(pools_).first(pools_in_use_), &Pool::empty);
}

void Scheduler::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  wake_.notify_all();
}

}  // namespace tagflow::detail
