#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace tagflow::detail {

/// A thread that does a rank's chores at a steady pace while there are any, whatever the workers
/// are stuck in, and otherwise sleeps.
class Monitor {
 public:
  /// Short enough for a standby to take over within 2 ms, and long enough to cost 1% of a core.
  static constexpr std::chrono::microseconds period{1500};

  /// `chores` returns whether it wants to be called again.
  explicit Monitor(std::function<bool()> chores);

  /// Has `chores` called from one period from now on.
  void wake();

 private:
  void watch(const std::stop_token& stop);

  std::function<bool()> chores_;
  std::mutex mutex_;
  std::condition_variable_any woken_;
  bool is_wanted_ = false;
  std::jthread thread_;
};

}  // namespace tagflow::detail
