#include "dataflow/fold.hpp"

#include <algorithm>
#include <utility>

namespace tagflow::detail {

Fold::Fold(std::size_t parts, const FoldLimits& limits, Value initial)
    : parts_(parts),
      limits_(limits),
      ring_(std::clamp<std::size_t>(parts, 1, limits.most_parts)),
      total_(std::move(initial)) {}

bool Fold::offer(std::size_t index, Value result, std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  ring_[index % width()] = std::move(result);
  largest_result_ = std::max(largest_result_, bytes);
  return !busy_ && claim_turn();
}

Fold::Turn Fold::take_turn() {
  const std::scoped_lock lock(mutex_);
  Turn turn{.first_released = released_,
            .result = std::exchange(ring_[folded_ % width()], std::nullopt),
            .index = folded_};
  if (turn.result) {
    ++folded_;
  }
  released_ = std::max(released_, release_limit());
  turn.end_released = released_;
  turn.is_last = folded_ == parts_;
  return turn;
}

bool Fold::end_turn() {
  const std::scoped_lock lock(mutex_);
  return claim_turn();
}

std::size_t Fold::release_limit() const {
  std::uint64_t ahead = limits_.usual_parts;
  if (largest_result_ > 0) {
    ahead = std::min(std::max(ahead, limits_.spare_bytes / largest_result_),
                     limits_.most_bytes / largest_result_);
  }
  return std::min(parts_, folded_ + std::clamp<std::uint64_t>(ahead, 1, width()));
}

bool Fold::claim_turn() {
  busy_ = ring_[folded_ % width()].has_value() || released_ < release_limit();
  return busy_;
}

}  // namespace tagflow::detail
