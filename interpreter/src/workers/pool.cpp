#include "workers/pool.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

namespace tagflow::detail {
namespace {

/// Each is a message of its own, and the worker that packs them has other things to do.
constexpr std::size_t most_loans_at_once = 256;

constexpr auto comes_later = [](const Job& left, const Job& right) {
  return precedes(right.instruction, left.instruction);
};

bool are_peers(const Instruction& left, const Instruction& right) {
  return left.position.age == right.position.age && left.position.depth == right.position.depth;
}

}  // namespace

void Pool::push(Job&& job) {
  const std::scoped_lock lock(mutex_);
  if (jobs_.empty() || !comes_later(job, jobs_.back())) {
    jobs_.push_back(std::move(job));
  } else {
    const auto place = std::ranges::lower_bound(jobs_, job, comes_later);
    jobs_.insert(place, std::move(job));
  }
  has_jobs_.store(true, std::memory_order_relaxed);
}

std::optional<Job> Pool::pop() {
  std::optional<Job> job;
  if (empty()) {
    return job;
  }
  const std::scoped_lock lock(mutex_);
  if (!jobs_.empty()) {
    job.emplace(std::move(jobs_.back()));
    jobs_.pop_back();
    note_size();
  }
  return job;
}

std::optional<Job> Pool::pop_of(std::uint32_t run_number) {
  std::optional<Job> job;
  if (empty()) {
    return job;
  }
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(jobs_.rbegin(), jobs_.rend(), run_number, &Job::run_number);
  if (found != jobs_.rend()) {
    job.emplace(std::move(*found));
    jobs_.erase(std::prev(found.base()));
    note_size();
  }
  return job;
}

std::optional<Job> Pool::steal() {
  std::optional<Job> job;
  if (empty()) {
    return job;
  }
  const std::scoped_lock lock(mutex_);
  if (!jobs_.empty()) {
    const Instruction& next = jobs_.back().instruction;
    const auto largest = std::ranges::partition_point(jobs_, [&next](const Job& other) {
      return other.instruction.urgency != next.urgency ||
             other.instruction.position.age != next.position.age;
    });
    job.emplace(std::move(*largest));
    jobs_.erase(largest);
    note_size();
  }
  return job;
}

std::vector<Instruction> Pool::take_surplus(const JobFilter& may_go) {
  const std::scoped_lock lock(mutex_);
  std::vector<Job*> peers;
  std::size_t items = 0;
  for (auto job = std::ranges::find_if(jobs_, may_go); job != jobs_.end(); ++job) {
    if (!peers.empty() && !are_peers(job->instruction, peers.front()->instruction)) {
      break;
    }
    if (peers.empty() || may_go(*job)) {
      peers.push_back(&*job);
      items += job->instruction.items;
    }
  }
  std::vector<Instruction> surplus;
  for (std::size_t taken = 0; 2 * taken < items && surplus.size() < most_loans_at_once;) {
    Instruction& instruction = peers[surplus.size()]->instruction;
    taken += instruction.items;
    surplus.push_back(std::exchange(instruction, {.items = 0}));
  }
  std::erase_if(jobs_, [](const Job& job) { return job.instruction.items == 0; });
  note_size();
  std::ranges::reverse(surplus);
  return surplus;
}

}  // namespace tagflow::detail
