#include "workers/pool.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace tagflow::detail {
namespace {

/// Each is a message of its own, and the worker that packs them has other things to do.
constexpr std::ptrdiff_t most_loans_at_once = 256;

constexpr auto comes_later = [](const Job& left, const Job& right) {
  return precedes(right.instruction, left.instruction);
};

}  // namespace

void Pool::push(Job job) {
  const std::scoped_lock lock(mutex_);
  heap_.push_back(std::move(job));
  std::ranges::push_heap(heap_, comes_later);
  if (heap_.size() == 1) {
    has_jobs_ = true;
  }
}

std::optional<Job> Pool::pop() {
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

std::vector<Instruction> Pool::take_surplus(const JobFilter& may_go) {
  const std::scoped_lock lock(mutex_);
  // With nothing that may go, this moves nothing, and the heap stays one.
  const auto movable = std::ranges::partition(heap_, std::not_fn(std::cref(may_go)));
  if (movable.empty()) {
    return {};
  }
  const Position last = std::ranges::min_element(movable, comes_later)->instruction.position;
  const auto peers = std::ranges::partition(movable, [&last](const Job& job) {
    const Position& position = job.instruction.position;
    return position.age != last.age || position.depth != last.depth;
  });
  const auto first_taken = heap_.end() - std::min((std::ssize(peers) + 1) / 2, most_loans_at_once);
  std::ranges::nth_element(peers, first_taken, precedes, &Job::instruction);

  std::vector<Instruction> surplus;
  for (Job& job : std::ranges::subrange(first_taken, heap_.end())) {
    surplus.push_back(std::move(job.instruction));
  }
  heap_.erase(first_taken, heap_.end());
  std::ranges::make_heap(heap_, comes_later);
  has_jobs_ = !heap_.empty();
  return surplus;
}

}  // namespace tagflow::detail
