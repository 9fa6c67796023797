#include "workers/group_pools.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

namespace tagflow::detail {

void GroupPools::push(Job&& job) {
  const std::scoped_lock lock(mutex_);
  auto queue = std::ranges::find_if(queues_, [&job](const Queue& open) {
    return open.run == job.run_number && open.account == job.account;
  });
  if (queue == queues_.end()) {
    queue = queues_.emplace(queues_.end());
    queue->run = job.run_number;
    queue->account = job.account;
  }
  queue->jobs.push(std::move(job));
  has_jobs_.store(true, std::memory_order_relaxed);
}

std::optional<Job> GroupPools::pop(bool other_jobs_wait) {
  const std::scoped_lock lock(mutex_);
  const auto first =
      std::ranges::min_element(queues_, {}, [this](const Queue& queue) { return claim_of(queue); });
  if (first == queues_.end()) {
    return std::nullopt;
  }
  if (other_jobs_wait) {
    const auto order =
        Claim{.standing = fair_share_.standing_of(fair_share_.rest())} <=> claim_of(*first);
    were_others_last_ = order < 0 || (order == 0 && !were_others_last_);
    if (were_others_last_) {
      fair_share_.serve(fair_share_.rest());
      return std::nullopt;
    }
  }
  fair_share_.serve(*first->account);
  std::optional<Job> job = first->jobs.pop();
  queues_.splice(queues_.end(), queues_, first);
  drop_empty_queues();
  return job;
}

std::vector<Instruction> GroupPools::take_surplus(const JobFilter& may_go) {
  const std::scoped_lock lock(mutex_);
  std::vector<Instruction> surplus;
  for (auto queue = queues_.begin(); queue != queues_.end() && surplus.empty(); ++queue) {
    surplus = queue->jobs.take_surplus(may_go);
  }
  drop_empty_queues();
  return surplus;
}

GroupPools::Claim GroupPools::claim_of(const Queue& queue) const {
  const Instruction& next = queue.jobs.peek();
  return {.standing = fair_share_.standing_of(*queue.account),
          .can_wait = next.urgency != Urgency::at_once,
          .due = next.position.due};
}

void GroupPools::drop_empty_queues() {
  queues_.remove_if([](const Queue& queue) { return queue.jobs.empty(); });
  has_jobs_.store(!queues_.empty(), std::memory_order_relaxed);
}

}  // namespace tagflow::detail
