#include "runtime/signal_watch.hpp"

#include <atomic>
#include <chrono>

#include "transport/network.hpp"

namespace tagflow::detail {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<const Network*> watched_network = nullptr;
std::atomic<int> caught_signal = 0;
std::atomic<Clock::time_point> caught_at;
std::atomic<bool> is_status_requested = false;

/// `timeout` signals a process and then its whole group, so one request may arrive twice.
bool is_echo() {
  return caught_signal != 0 && Clock::now() - caught_at.load() < std::chrono::milliseconds(250);
}

void note_signal(int number) {
  const Network* network = watched_network;
  if (number == SIGUSR1) {
    is_status_requested = network != nullptr && network->is_leased();
    return;
  }
  if (is_echo()) {
    return;
  }
  if (network == nullptr || !network->is_leased() || caught_signal != 0) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
  caught_at = Clock::now();
  caught_signal = number;
}

}  // namespace

SignalWatch::SignalWatch(const Network& network) {
  watched_network = &network;
  struct sigaction action{};
  action.sa_handler = note_signal;
  // A kernel's reads and writes must not fail halfway through an age that is meant to finish.
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < watched_signals.size(); ++i) {
    sigaction(watched_signals[i], nullptr, &previous_[i]);
    // A shell ignores SIGINT for its background jobs, and a program may have its own handler.
    if (previous_[i].sa_handler == SIG_DFL) {
      sigaction(watched_signals[i], &action, nullptr);
    }
  }
}

SignalWatch::~SignalWatch() {
  for (std::size_t i = 0; i < watched_signals.size(); ++i) {
    sigaction(watched_signals[i], &previous_[i], nullptr);
  }
  watched_network = nullptr;
  caught_signal = 0;
}

bool SignalWatch::take_status_request() noexcept {
  return is_status_requested.exchange(false);
}

int SignalWatch::caught() noexcept {
  return caught_signal;
}

}  // namespace tagflow::detail
