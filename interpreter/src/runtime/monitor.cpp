#include "runtime/monitor.hpp"

#include <pthread.h>

#include <utility>

namespace tagflow::detail {

Monitor::Monitor(std::function<bool()> chores)
    : chores_(std::move(chores)), thread_([this](const std::stop_token& stop) { watch(stop); }) {}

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
    do {
      std::this_thread::sleep_for(period);
    } while (chores_());
    lock.lock();
  }
}

}  // namespace tagflow::detail
