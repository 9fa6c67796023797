#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace tagflow::detail {

/// The threads to which kernels hand calls that block. No call waits for another: a thread is
/// started whenever none is free, and kept. Thread-safe.
class CallThreads {
 public:
  /// `call` must not throw. Throws std::system_error if the system has no thread to spare.
  void start(std::function<void()> call);

  /// How many of the calls are waiting for a device.
  std::atomic<int>& device_waits() noexcept { return device_waits_; }

 private:
  void serve(const std::stop_token& stop);

  std::atomic<int> device_waits_ = 0;
  std::mutex mutex_;
  std::condition_variable_any called_;
  std::deque<std::function<void()>> calls_;
  std::size_t free_threads_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace tagflow::detail
