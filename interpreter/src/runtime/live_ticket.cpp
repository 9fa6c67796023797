#include "runtime/live_ticket.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "transport/backoff.hpp"
#include "workers/kernel_thread.hpp"

namespace tagflow::detail {
namespace {

/// The sequential driver: kernels run on the caller's own stack, where a debugger expects them.
class CallingThread final : public FiringHost {
 public:
  explicit CallingThread(Dispatcher& dispatcher) : FiringHost(0), dispatcher_(dispatcher) {}

  void sleep_for(Clock::duration duration) override { std::this_thread::sleep_for(duration); }
  void call_elsewhere(const std::function<void()>& call) override { call(); }

  bool fire_next() {
    std::optional<Job> job = dispatcher_.scheduler().take(number());
    if (!job) {
      return false;
    }
    const KernelThread marked;
    dispatcher_.fire(std::move(*job), *this, effects_);
    return true;
  }

 private:
  Dispatcher& dispatcher_;
  Effects effects_;
};

}  // namespace

LiveTicket::LiveTicket(Dispatcher& dispatcher, const std::shared_ptr<ActiveRun>& run)
    : dispatcher_(dispatcher),
      sequential_(run->execution().layout().cluster().sequential),
      run_(run),
      result_(run->result()) {}

bool LiveTicket::is_done() const {
  return result_.wait_for(Clock::duration::zero()) == std::future_status::ready;
}

void LiveTicket::cancel() {
  if (const std::shared_ptr<ActiveRun> run = run_.lock()) {
    dispatcher_.cancel(run);
  }
}

void LiveTicket::wait() {
  if (!is_done() && (sequential_ || !dispatcher_.any_thread_may_poll())) {
    work_until_done();
  }
  result_.wait();
}

void LiveTicket::work_until_done() {
  CallingThread self(dispatcher_);
  Backoff backoff;
  while (!run_.expired()) {
    dispatcher_.ring_from_outside();
    const bool fired = sequential_ && self.fire_next();
    const bool received = dispatcher_.poll_from_outside();
    if (fired || received || dispatcher_.network().is_transferring()) {
      backoff.reset();
    }
    if (!fired) {
      // Never spin: the rank's one core may be needed by its worker.
      result_.wait_for(std::max(backoff.next_pause(), Backoff::spin / 4));
    }
  }
}

}  // namespace tagflow::detail
