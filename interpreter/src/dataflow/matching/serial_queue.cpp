#include "dataflow/matching/serial_queue.hpp"

#include <mutex>
#include <utility>

namespace tagflow::detail {

void SerialQueue::offer(std::uint32_t input, Batch&& batch, Effects& effects) {
  const std::scoped_lock lock(mutex_);
  lanes_[input].offer(std::move(batch));
  issue_next(effects);
}

void SerialQueue::offer_end(std::uint32_t input, Age ages, Effects& effects) {
  const std::scoped_lock lock(mutex_);
  lanes_[input].offer_end(ages);
  issue_next(effects);
}

void SerialQueue::release(Effects& effects) {
  const std::scoped_lock lock(mutex_);
  busy_ = false;
  issue_next(effects);
}

std::optional<Wait> SerialQueue::wait() {
  const std::scoped_lock lock(mutex_);
  return lanes_.missing_input();
}

void SerialQueue::issue_next(Effects& effects) {
  if (busy_) {
    return;
  }
  if (lanes_.have_next()) {
    busy_ = true;
    effects.fireable.push_back(lanes_.take(SIZE_MAX));
  } else if (lanes_.are_exhausted()) {
    busy_ = true;
    effects.fireable.push_back({.node = node_,
                                .step = Step::finish,
                                .position = {.age = lanes_[0].taken()},
                                .inputs = lanes_.last_lagging()});
  }
}

}  // namespace tagflow::detail
