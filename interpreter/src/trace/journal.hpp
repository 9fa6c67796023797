#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "trace/block.hpp"
#include "trace/varint.hpp"

namespace tagflow::detail {

/// The bytes that a rank's journals may still take. Pages give theirs back once they are written.
using PageBudget = std::shared_ptr<std::atomic<std::int64_t>>;

/// The encoded events of one lane, on their way to the file. One thread at a time adds events, with
/// no lock but for a new page, and any other may collect them meanwhile. It never waits: while the
/// budget is spent, events are only counted.
class Journal {
 public:
  Journal(LaneNumber lane, PageBudget budget) : lane_(lane), budget_(std::move(budget)) {}

  /// Returns false if the next event, of up to so many bytes, is lost.
  bool make_room(std::size_t bytes) {
    return static_cast<std::size_t>(end_ - next_.load(std::memory_order_relaxed)) >= bytes ||
           turn_page(bytes);
  }

  VarintWriter writer() const { return VarintWriter(next_.load(std::memory_order_relaxed)); }
  void commit(const VarintWriter& writer) { next_.store(writer.next(), std::memory_order_release); }

  void count_lost(std::uint64_t events) { lost_.store(lost() + events, std::memory_order_relaxed); }

  std::uint64_t lost() const noexcept { return lost_.load(std::memory_order_relaxed); }

  /// Appends the events that have not been collected, as blocks of whole ones.
  void collect(std::vector<TraceBlock>& blocks);

 private:
  class Page;

  bool turn_page(std::size_t bytes);
  void cut_block();

  std::atomic<std::uint8_t*> next_ = nullptr;
  std::uint8_t* end_ = nullptr;
  std::atomic<std::uint64_t> lost_ = 0;
  LaneNumber lane_;
  PageBudget budget_;

  std::mutex mutex_;
  std::shared_ptr<Page> page_;
  std::uint8_t* uncollected_ = nullptr;
  std::vector<TraceBlock> cut_;
};

}  // namespace tagflow::detail
