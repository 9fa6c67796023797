#include "dataflow/serial_queue.hpp"

#include <utility>

namespace tagflow::detail {

SerialQueue::SerialQueue(NodeId node, std::size_t most_ages, std::size_t ends)
    : node_(node), ring_(most_ages), missing_ends_(ends) {}

std::optional<Instruction> SerialQueue::offer(const Position& position, Value value) {
  const std::scoped_lock lock(mutex_);
  ring_[position.age % ring_.size()] = {std::move(value), position.home, true};
  return take_next();
}

std::optional<Instruction> SerialQueue::offer_end(Age ages) {
  const std::scoped_lock lock(mutex_);
  end_age_ = ages;
  --missing_ends_;
  return take_next();
}

std::optional<Instruction> SerialQueue::release() {
  const std::scoped_lock lock(mutex_);
  busy_ = false;
  return take_next();
}

std::optional<Instruction> SerialQueue::take_next() {
  if (busy_) {
    return std::nullopt;
  }
  Waiting& next = ring_[next_age_ % ring_.size()];
  if (next.arrived) {
    busy_ = true;
    next.arrived = false;
    return Instruction{.node = node_,
                       .position = {.age = next_age_++, .home = next.home},
                       .input = std::move(next.value)};
  }
  if (missing_ends_ == 0 && next_age_ == end_age_) {
    busy_ = true;
    return Instruction{.node = node_, .step = Step::finish, .position = {.age = end_age_}};
  }
  return std::nullopt;
}

}  // namespace tagflow::detail
