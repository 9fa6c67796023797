#pragma once

#include <atomic>
#include <list>
#include <optional>
#include <vector>

#include "groups/fair_share.hpp"
#include "workers/pool.hpp"

namespace tagflow::detail {

/// The jobs of runs that have groups or live streams. All the workers of a rank share them, so that
/// the next free one gets the most deserving job: by share between groups, and by deadline within
/// one. Runs with no deadline to tell them apart take turns. Thread-safe.
class GroupPools {
 public:
  explicit GroupPools(FairShare& fair_share) : fair_share_(fair_share) {}

  /// The job must have an account.
  void push(Job&& job);

  /// Gives nothing if `other_jobs_wait`, which are in no group and have no deadline, and it is
  /// their turn.
  std::optional<Job> pop(bool other_jobs_wait);

  std::vector<Instruction> take_surplus(const JobFilter& may_go);

  bool empty() const noexcept { return !has_jobs_.load(std::memory_order_relaxed); }

 private:
  /// One run's jobs in one group. It exists only while it has some.
  struct Queue {
    std::uint32_t run = 0;
    const FairShare::Account* account = nullptr;
    Pool jobs{};
  };

  /// The lowest goes first.
  struct Claim {
    double standing = 0;
    bool can_wait = true;
    Clock::time_point due = never;

    auto operator<=>(const Claim&) const = default;
  };

  Claim claim_of(const Queue& queue) const;
  void drop_empty_queues();

  FairShare& fair_share_;
  SpinLock mutex_;
  /// The one that has waited longest comes first.
  std::list<Queue> queues_;
  std::atomic<bool> has_jobs_ = false;
  bool were_others_last_ = false;
};

}  // namespace tagflow::detail
