#include "workers/call_threads.hpp"

#include <pthread.h>

#include <utility>

#include "workers/kernel_thread.hpp"

namespace tagflow::detail {

void CallThreads::start(std::function<void()> call) {
  const std::scoped_lock lock(mutex_);
  if (calls_.size() == free_threads_) {
    threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
    ++free_threads_;
  }
  calls_.push_back(std::move(call));
  called_.notify_one();
}

void CallThreads::serve(const std::stop_token& stop) {
  pthread_setname_np(pthread_self(), "tagflow call");
  const KernelThread marked;
  std::unique_lock lock(mutex_);
  while (called_.wait(lock, stop, [this] { return !calls_.empty(); })) {
    const std::function<void()> call = std::move(calls_.front());
    calls_.pop_front();
    --free_threads_;
    lock.unlock();
    call();
    lock.lock();
    ++free_threads_;
  }
}

}  // namespace tagflow::detail
