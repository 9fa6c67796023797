#include "workers/worker.hpp"

#include <pthread.h>

#include <algorithm>
#include <ctime>
#include <utility>

#include "workers/kernel_thread.hpp"
#include "workers/signal_stack.hpp"

namespace tagflow::detail {

Worker::Worker(int number, const WorkerSetting& setting, CallThreads& call_threads,
               StandbyDuty* duty)
    : FiringHost(number),
      scheduler_(setting.scheduler),
      supply_(setting.supply),
      call_threads_(call_threads),
      duty_(duty),
      carriers_(setting.stack_bytes, [this] { carry(); }),
      thread_([this] {
        pthread_setname_np(pthread_self(), duty_ != nullptr ? "tagflow standby" : "tagflow worker");
        const KernelThread marked;
        const SignalStack signal_stack;
        carriers_.run();
      }) {}

template <class Suspension>
void Worker::suspend(Suspension suspension) {
  // The thread goes on working, so a source or sink that waits this way is not blocking it.
  const bool in_call = calls().current().has_value();
  calls().leave();
  suspension();
  if (in_call) {
    calls().enter();
  }
}

void Worker::sleep_for(Clock::duration duration) {
  suspend([&] { carriers_.sleep_until(Clock::now() + duration); });
}

void Worker::call_elsewhere(const std::function<void()>& call) {
  const auto hand_off = [&](Carriers::Sleeper sleeper) {
    call_threads_.start([this, &call, sleeper] {
      call();
      wake(sleeper);
    });
  };
  suspend([&] {
    if (!carriers_.sleep_until_woken(hand_off)) {
      call();
    }
  });
}

void Worker::wait_for_device(const std::function<void()>& call) {
  call_elsewhere([this, &call] {
    ++call_threads_.device_waits();
    call();
    --call_threads_.device_waits();
  });
}

void Worker::wake(Carriers::Sleeper sleeper) {
  carriers_.wake(sleeper);
  if (duty_ != nullptr) {
    duty_->wake();
  } else {
    scheduler_.wake_all();
  }
}

std::chrono::nanoseconds Worker::cpu_time() {
  clockid_t clock{};
  timespec time{};
  pthread_getcpuclockid(thread_.native_handle(), &clock);
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

void Worker::carry() {
  Effects effects;
  bool had_work = false;
  while (!scheduler_.is_closed()) {
    if (fire_next(effects)) {
      backoff_.reset();
      had_work = true;
    } else if (std::exchange(had_work, false) && duty_ == nullptr) {
      supply_.run_dry(*this, effects);
    } else {
      rest(effects);
    }
    if (supply_.poll(*this, effects)) {
      backoff_.reset();
    }
    if (carriers_.has_due_kernel()) {
      scheduler_.share();
      carriers_.resume_due_kernel();
    }
  }
}

bool Worker::fire_next(Effects& effects) {
  if (duty_ != nullptr && !duty_->is_on()) {
    return false;
  }
  std::optional<Job> job = scheduler_.take(number());
  if (!job) {
    return false;
  }
  supply_.fire(std::move(*job), *this, effects);
  return true;
}

void Worker::rest(Effects& effects) {
  if (duty_ != nullptr) {
    scheduler_.share();
    duty_->wait_for_next(carriers_.next_due(), carriers_.alarm());
    return;
  }
  // A device's driver needs the cores too, and all of them if the device is this processor.
  const bool may_spin = call_threads_.device_waits().load(std::memory_order_relaxed) == 0;
  const Clock::duration pause =
      std::max(backoff_.next_pause(), may_spin ? Clock::duration::zero() : Backoff::spin);
  if (pause == Clock::duration::zero()) {
    return;
  }
  supply_.idle(*this, effects);
  Clock::time_point deadline = carriers_.next_due();
  if (const std::optional<Clock::duration> limit = supply_.limit_sleep(pause)) {
    deadline = std::min(deadline, Clock::now() + *limit);
  }
  if (scheduler_.sleep(deadline, carriers_.alarm())) {
    backoff_.reset();
  }
}

}  // namespace tagflow::detail
