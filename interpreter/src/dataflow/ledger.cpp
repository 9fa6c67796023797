#include "dataflow/ledger.hpp"

#include <fmt/core.h>

namespace tagflow::detail {
namespace {

constexpr std::size_t counts_a_cache_line = 8;

std::string describe_moment(Step step, const Position& position) {
  if (step == Step::fire) {
    return "at " + to_string(to_tag(position));
  }
  return step == Step::open ? "to start" : "to finish";
}

}  // namespace

Ledger::Ledger(const Layout& layout)
    : layout_(layout),
      counts_a_thread_(layout.graph().size() + counts_a_cache_line),
      counts_(counts_a_thread_ * static_cast<std::size_t>(layout.cluster().threads)) {}

void Ledger::count_instruction(int thread, NodeId node) {
  // Only this thread writes the count, so it needs no locked instruction.
  auto& count = counts_[(static_cast<std::size_t>(thread) * counts_a_thread_) + node];
  count.store(count.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
}

void Ledger::count_stream(Age ages, bool cut_short) {
  const std::scoped_lock lock(mutex_);
  tally_.ages += ages;
  tally_.cancelled = tally_.cancelled || cut_short;
}

void Ledger::fail(NodeId node, Step step, const Position& position, const std::string& reason,
                  Effects& effects) {
  const std::string& name = layout_.graph()[node].name;
  const Failure failure{
      .phase = step == Step::open ? Failure::Phase::opening : Failure::Phase::running,
      .age = position.age,
      .node = node,
      .message = fmt::format("node \"{}\" failed {} on rank {}: {}", name,
                             describe_moment(step, position), layout_.rank(), reason),
      .origin = {.node = name,
                 .tag = step == Step::fire ? std::optional(to_tag(position)) : std::nullopt,
                 .rank = layout_.rank(),
                 .reason = reason}};
  {
    const std::scoped_lock lock(mutex_);
    keep_first(tally_.failure, failure);
  }
  // The rest of the failed age still fires: it may hold a failure that comes first in node order.
  const Stop stop{.discard_from = step == Step::open ? 0 : position.age + 1};
  if (discard_from(stop.discard_from)) {
    effects.letters.push_back({coordinator_rank, StopRequest{stop}});
  }
}

void Ledger::refuse(const Failure& failure) {
  const std::scoped_lock lock(mutex_);
  keep_first(tally_.failure, failure);
}

bool Ledger::has_failed() const {
  const std::scoped_lock lock(mutex_);
  return tally_.failure.has_value();
}

bool Ledger::discard_from(Age age) {
  Age before = discard_from_.load();
  while (age < before && !discard_from_.compare_exchange_weak(before, age)) {
  }
  return age < before;
}

Tally Ledger::tally() const {
  const std::scoped_lock lock(mutex_);
  Tally tally = tally_;
  for (const NodeId node : layout_.graph().ids()) {
    std::uint64_t count = 0;
    for (std::size_t slot = node; slot < counts_.size(); slot += counts_a_thread_) {
      count += counts_[slot].load(std::memory_order_relaxed);
    }
    if (count > 0) {
      tally.instructions.push_back({.node = node, .rank = layout_.rank(), .count = count});
    }
  }
  return tally;
}

}  // namespace tagflow::detail
