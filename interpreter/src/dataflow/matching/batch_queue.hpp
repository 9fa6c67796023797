#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>

#include "dataflow/batch.hpp"

namespace tagflow::detail {

/// Takes batches in any order, and gives their tokens out by number. Not thread-safe.
class BatchQueue {
 public:
  explicit BatchQueue(std::uint64_t first = 0) : taken_(first) {}

  /// `number` is that of the batch's first token.
  void add(std::uint64_t number, Batch&& batch);

  /// The next tokens, as far as their batch goes; none if it has not come.
  std::span<Value> front() {
    return has_next() ? std::span(entries_.front().batch.values).subspan(offset_)
                      : std::span<Value>();
  }

  bool has_next() const { return !entries_.empty() && entries_.front().number + offset_ == taken_; }
  Position next_position() const { return after(entries_.front().batch.position, offset_); }

  // Each removes so many of the tokens in `front`.
  Values take(std::size_t count);
  void drop(std::size_t count);

  std::uint64_t taken() const noexcept { return taken_; }
  /// How many tokens could be taken before one is missing.
  std::uint64_t count_next();

 private:
  struct Entry {
    std::uint64_t number = 0;
    Batch batch;
  };

  /// Sorted by number.
  std::deque<Entry, PoolAllocator<Entry>> entries_;
  /// How many of the first entry's tokens are gone.
  std::size_t offset_ = 0;
  std::uint64_t taken_;
  /// No token is missing before this.
  std::uint64_t checked_ = 0;
};

}  // namespace tagflow::detail
