#pragma once

#include <tagflow/graph/value.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "dataflow/matching/batch_queue.hpp"

namespace tagflow::detail {

/// The tokens at one input of a serial node, in the order in which it takes them. Not thread-safe.
class Lane {
 public:
  enum class Order : std::uint8_t {
    by_age,
    /// By age, after an absent token that stands for the age before the first.
    lagging,
    /// Any age may be passed by any number of others.
    by_arrival,
    /// As that, but an age counts as consumed only once the older ones are. It keeps the ages in
    /// flight within one window, which a join upstream relies on.
    by_arrival_within_window,
  };

  /// The stream begins at the age `first`, and has ended once `ends` end tokens have come.
  Lane(Order order, std::size_t ends, Age first);
  Lane(Lane&&) noexcept = default;

  void offer(Batch&& batch);
  void offer_end(Age ages);

  bool has_next() const { return queue_.has_next(); }
  /// The next tokens, as far as their batch goes.
  std::span<Value> front() { return queue_.front(); }
  std::uint64_t count_next() { return queue_.count_next(); }
  Position next_position() const { return queue_.next_position(); }

  // Each removes so many of the tokens in `front`.
  Values take(std::size_t count);
  void drop(std::size_t count);

  /// Drops the tokens before `age` that are next. Returns whether there were any.
  bool drop_before(Age age);

  bool lags() const noexcept { return order_ == Order::lagging; }

  /// Whether nothing more will come, and all that is of use has been taken.
  bool is_exhausted() const;

  Age taken() const noexcept { return queue_.taken(); }

  /// How many ages the stream's head may retire.
  Age consumed() const noexcept;

 private:
  void offer_arrival(Batch&& batch);
  void append(Batch&& batch);
  void append_held_if_last();
  void note_taking(std::size_t count);

  Order order_;
  BatchQueue queue_;
  std::size_t missing_ends_;
  Age length_ = 0;

  // By arrival only.
  Age arrived_;
  Age appended_;
  /// Discarded tokens go last, so that the ages before a failure are not lost.
  std::vector<Batch> held_;
  Age taken_without_a_gap_;
  /// How many ages, from each of these on.
  std::map<Age, Age, std::less<>, PoolAllocator<std::pair<const Age, Age>>> taken_early_;
};

}  // namespace tagflow::detail
