#pragma once

#include <atomic>
#include <thread>

namespace tagflow::detail {

/// A lock that is nearly always held for a few steps only. It takes one locked instruction, where a
/// mutex takes two, and a thread that finds it taken does not go to sleep for longer than it is
/// held.
class SpinLock {
 public:
  void lock() noexcept {
    while (is_taken_.exchange(true, std::memory_order_acquire)) {
      wait_until_free();
    }
  }

  void unlock() noexcept { is_taken_.store(false, std::memory_order_release); }

 private:
  void wait_until_free() const noexcept {
    constexpr int looks_before_yielding = 2000;
    for (int looks = 0; is_taken_.load(std::memory_order_relaxed);) {
      if (looks < looks_before_yielding) {
        ++looks;
      } else {
        // The holder has lost its core, and may need this one.
        std::this_thread::yield();
      }
    }
  }

  std::atomic<bool> is_taken_ = false;
};

}  // namespace tagflow::detail
