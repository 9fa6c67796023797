#pragma once

#include <tagflow/graph/kernel.hpp>

#include <atomic>
#include <cstddef>
#include <span>
#include <utility>

#include "dataflow/batch.hpp"

namespace tagflow::detail {

/// Where a stream's head puts the items of one turn. Its next call may block, so others can take
/// what it has shown meanwhile. The head adds and shows without a lock; all else needs the owner's.
class Tray {
 public:
  void begin(std::size_t most_items) {
    // They must not move while others may be taking them.
    items_.reserve(most_items);
    first_ = items_.data();
  }

  Outputs& items() noexcept { return items_; }
  void show() { shown_.store(items_.size(), std::memory_order_release); }

  bool has_shown() const { return shown_.load(std::memory_order_relaxed) > taken_; }

  Values take_shown() {
    const std::size_t shown = shown_.load(std::memory_order_acquire);
    return moved_from(std::span(first_, shown).subspan(std::exchange(taken_, shown)));
  }

  /// For the head, at the end of its turn.
  Values take_rest() {
    Values rest = std::exchange(items_, {});
    rest.erase(rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(std::exchange(taken_, 0)));
    shown_.store(0, std::memory_order_relaxed);
    return rest;
  }

 private:
  Outputs items_;
  Value* first_ = nullptr;
  std::atomic<std::size_t> shown_ = 0;
  std::size_t taken_ = 0;
};

}  // namespace tagflow::detail
