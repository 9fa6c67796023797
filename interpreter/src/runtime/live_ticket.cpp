#include "runtime/live_ticket.hpp"

#include <algorithm>

#include "transport/backoff.hpp"

namespace tagflow::detail {

LiveTicket::LiveTicket(Dispatcher& dispatcher, const std::shared_ptr<ActiveRun>& run)
    : dispatcher_(dispatcher),
      sequential_(run->execution().layout().cluster().sequential),
      run_(run),
      result_(run->result()) {}

bool LiveTicket::is_done() const {
  return result_.wait_for(Clock::duration::zero()) == std::future_status::ready;
}

bool LiveTicket::was_cut_short() const {
  try {
    return is_done() && report().cancelled;
  } catch (const CancelledError&) {
    return true;
  } catch (const Error&) {
    return false;
  }
}

void LiveTicket::cancel() {
  if (const std::shared_ptr<ActiveRun> run = run_.lock()) {
    dispatcher_.cancel(run);
  }
}

void LiveTicket::wait() {
  drive([] { return false; }, never);
  result_.wait();
}

void LiveTicket::hear_host(Guest guest) {
  if (const std::shared_ptr<ActiveRun> run = run_.lock()) {
    dispatcher_.hear_host(run, sequential_ ? Guest::leaves : guest);
  }
}

void LiveTicket::drive(const std::function<bool()>& is_ready, Clock::time_point deadline) {
  if (is_done() || (!sequential_ && dispatcher_.any_thread_may_poll())) {
    return;
  }
  Backoff backoff;
  while (!run_.expired() && !is_ready()) {
    dispatcher_.ring_from_outside();
    const bool fired = sequential_ && dispatcher_.fire_in_sequence();
    const bool received = dispatcher_.poll_from_outside();
    if (fired || received || dispatcher_.network().is_transferring()) {
      backoff.reset();
    }
    if (fired) {
      continue;
    }
    if (Clock::now() >= deadline) {
      return;
    }
    // Never spin: the rank's one core may be needed by its worker.
    result_.wait_for(std::max(backoff.next_pause(), Backoff::spin / 4));
  }
}

}  // namespace tagflow::detail
