#include "runtime/monitor.hpp"

#include <pthread.h>

#include <utility>

namespace tagflow::detail {

Monitor::Monitor(int ranks, std::function<Finding()> chores)
    : pace_(ranks),
      chores_(std::move(chores)),
      thread_([this](const std::stop_token& stop) { watch(stop); }) {}

void Monitor::wake() {
  const std::scoped_lock lock(mutex_);
  is_wanted_ = true;
  woken_.notify_one();
}

void Monitor::watch(const std::stop_token& stop) {
  pthread_setname_np(pthread_self(), "tagflow monitor");
  std::unique_lock lock(mutex_);
  while (woken_.wait(lock, stop, [this] { return std::exchange(is_wanted_, false); })) {
    lock.unlock();
    attend_to_runs();
    lock.lock();
  }
}

void Monitor::attend_to_runs() {
  for (Finding last = Finding::idle_or_blocked; last != Finding::out_of_runs; last = chores_()) {
    const Clock::time_point now = Clock::now();
    if (last == Finding::idle_or_blocked) {
      pace_.hurry(now);
    }
    std::this_thread::sleep_for(pace_.pause(now));
  }
}

}  // namespace tagflow::detail
