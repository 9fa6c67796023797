#include "dataflow/matching/fold.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

namespace tagflow::detail {

Fold::Fold(std::size_t parts, const FoldLimits& limits, Value initial)
    : parts_(parts),
      limits_(limits),
      width_(std::clamp<std::size_t>(parts, 1, limits.most_parts)),
      total_(std::move(initial)) {}

bool Fold::offer(Batch&& results, std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  const std::size_t index = results.position.index;
  results_.add(index, std::move(results));
  largest_result_ = std::max(largest_result_, bytes);
  return !busy_ && claim_turn();
}

Fold::Turn Fold::take_turn() {
  const std::scoped_lock lock(mutex_);
  Turn turn{.first_released = released_, .batch_size = batch_size(), .index = results_.taken()};
  if (results_.has_next()) {
    turn.results = results_.take(results_.front().size());
  }
  released_ = release_limit();
  turn.end_released = released_;
  turn.is_last = results_.taken() == parts_;
  return turn;
}

bool Fold::end_turn() {
  const std::scoped_lock lock(mutex_);
  return claim_turn();
}

std::size_t Fold::parts_ahead() const {
  std::uint64_t ahead = limits_.usual_parts;
  if (largest_result_ > 0) {
    ahead = std::min(std::max(ahead, limits_.spare_bytes / largest_result_),
                     limits_.most_bytes / largest_result_);
  }
  return std::clamp<std::uint64_t>(ahead, 1, width_);
}

std::size_t Fold::batch_size() const {
  return std::clamp<std::size_t>(parts_ahead() / limits_.usual_parts, 1, limits_.largest_batch);
}

/// Only whole batches are released, since they would else be cut ever smaller.
std::size_t Fold::release_limit() const {
  const std::size_t limit = std::max<std::size_t>(released_, results_.taken() + parts_ahead());
  return limit >= parts_ ? parts_ : limit - ((limit - released_) % batch_size());
}

bool Fold::claim_turn() {
  busy_ = results_.has_next() || released_ < release_limit();
  return busy_;
}

}  // namespace tagflow::detail
