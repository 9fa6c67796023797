#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

namespace tagflow::detail {

/// Shows other threads whether a worker is inside a call that may block, and which one.
/// Only that worker enters and leaves, at the cost of one plain store each.
class CallMarker {
 public:
  using CallNumber = std::uint64_t;

  void enter() noexcept { current_.store(++calls_, std::memory_order_relaxed); }
  void leave() noexcept { current_.store(none, std::memory_order_relaxed); }

  std::optional<CallNumber> current() const noexcept {
    const CallNumber call = current_.load(std::memory_order_relaxed);
    return call == none ? std::nullopt : std::optional(call);
  }

 private:
  static constexpr CallNumber none = 0;

  CallNumber calls_ = none;
  std::atomic<CallNumber> current_ = none;
};

}  // namespace tagflow::detail
