#pragma once

#include <tagflow/graph/value.hpp>

#include <cstddef>
#include <cstdint>

#include "dataflow/matching/batch_queue.hpp"
#include "spin_lock.hpp"

namespace tagflow::detail {

/// How far a scatter may run ahead of its fold.
struct FoldLimits {
  /// Enough to keep every worker of every rank busy.
  std::size_t usual_parts = 1;
  std::size_t most_parts = 1;
  std::size_t largest_batch = 1;
  /// What may pile up behind a slow part, beyond the parts that the workers need.
  std::size_t spare_bytes = 0;
  std::size_t most_bytes = 0;
};

/// The state of one context whose gather folds. It puts the results in index order, and says when
/// more parts may be released. One instruction at a time takes a turn at it. Thread-safe.
class Fold : public Pooled {
 public:
  struct Turn {
    /// The parts from `first_released` up to `end_released` are to be sent on their way.
    std::size_t first_released = 0;
    std::size_t end_released = 0;
    std::size_t batch_size = 1;
    /// The next results, as far as they have arrived, and the index of the first.
    Values results{};
    std::size_t index = 0;
    bool is_last = false;
  };

  /// The first turn is due at once.
  Fold(std::size_t parts, const FoldLimits& limits, Value initial);

  /// The most parts that are ever under way.
  std::size_t width() const noexcept { return width_; }

  /// The largest of the results holds `bytes`. Returns whether a turn has become due.
  bool offer(Batch&& results, std::uint64_t bytes);

  Turn take_turn();

  /// Returns whether the next turn is due.
  bool end_turn();

  /// For the holder of the turn.
  Value& total() noexcept { return total_; }

 private:
  std::size_t parts_ahead() const;
  std::size_t batch_size() const;
  std::size_t release_limit() const;
  bool claim_turn();

  SpinLock mutex_;
  std::size_t parts_;
  FoldLimits limits_;
  std::size_t width_;
  BatchQueue results_;
  std::size_t released_ = 0;
  /// Zero until a result has come.
  std::uint64_t largest_result_ = 0;
  bool busy_ = true;
  Value total_;
};

}  // namespace tagflow::detail
