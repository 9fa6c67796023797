#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>

#include "runtime/monitor_pace.hpp"

namespace tagflow::detail {

/// A thread that does a rank's chores while there are any, whatever the workers
/// are stuck in, and otherwise sleeps.
class Monitor {
 public:
  /// What a round of chores has found the workers to be.
  enum class Finding : std::uint8_t { out_of_runs, all_busy, idle_or_blocked };

  Monitor(int ranks, std::function<Finding()> chores);

  /// Has `chores` called again and again, until it finds no run.
  void wake();

 private:
  void watch(const std::stop_token& stop);
  void attend_to_runs();

  MonitorPace pace_;
  std::function<Finding()> chores_;
  std::mutex mutex_;
  std::condition_variable_any woken_;
  bool is_wanted_ = false;
  std::jthread thread_;
};

}  // namespace tagflow::detail
