#pragma once

#include <tagflow/graph/tag.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>

#include "clock.hpp"

namespace tagflow::detail {

/// Sizes a stream's batches so that each passes the whole graph in about `aim`. It times one batch
/// at a time, from its opening to its retirement, and so sees all the work, queues and wires that
/// follow the head, on any rank. Not thread-safe.
class BatchSizer {
 public:
  BatchSizer(std::size_t largest, Clock::duration aim, const TimeSource& now)
      : largest_(largest), aim_(aim), now_(now) {}

  std::size_t size() const noexcept { return size_; }

  /// The ages up to `end` are open, and the last batch of them stands for so many items.
  void on_opened(Age end, std::size_t items) {
    if (!probe_ && largest_ > 1 && items > 0) {
      probe_ = {.end = end, .items = items, .opened = now_()};
    }
  }

  void on_retired(Age ages) {
    if (!probe_ || ages < probe_->end) {
      return;
    }
    const Clock::duration taken = std::max(now_() - probe_->opened, Clock::duration(1));
    const auto fitting = static_cast<std::size_t>(aim_ * probe_->items / taken);
    // One quick batch proves little.
    size_ = std::clamp<std::size_t>(fitting, 1, std::min(4 * probe_->items, largest_));
    probe_.reset();
  }

 private:
  struct Probe {
    Age end = 0;
    std::size_t items = 0;
    Clock::time_point opened;
  };

  std::size_t largest_;
  Clock::duration aim_;
  const TimeSource& now_;
  std::size_t size_ = 1;
  std::optional<Probe> probe_;
};

}  // namespace tagflow::detail
