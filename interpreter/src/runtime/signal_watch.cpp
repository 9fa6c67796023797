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
  if (is_echo()) {
    return;
  }
  const Network* network = watched_network;
  if (network == nullptr || !network->is_leased() || caught_signal != 0) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
  caught_at = Clock::now();
  caught_signal = number;
}

void note_status_request(int /*number*/) {
  const Network* network = watched_network;
  is_status_requested = network != nullptr && network->is_leased();
}

/// Returns the action that the signal had.
struct sigaction handle_if_unhandled(int number, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  // A kernel's reads and writes must not fail halfway through an age that is meant to finish.
  action.sa_flags = SA_RESTART;
  struct sigaction previous{};
  sigaction(number, nullptr, &previous);
  // A shell ignores SIGINT for its background jobs, and a program may have its own handler.
  if (previous.sa_handler == SIG_DFL) {
    sigaction(number, &action, nullptr);
  }
  return previous;
}

}  // namespace

StatusSignal::StatusSignal() : previous_(handle_if_unhandled(SIGUSR1, note_status_request)) {}

StatusSignal::~StatusSignal() {
  sigaction(SIGUSR1, &previous_, nullptr);
}

bool StatusSignal::take() noexcept {
  return is_status_requested.exchange(false);
}

SignalWatch::SignalWatch(const Network& network) {
  watched_network = &network;
  for (std::size_t i = 0; i < watched_signals.size(); ++i) {
    previous_[i] = handle_if_unhandled(watched_signals[i], note_signal);
  }
}

SignalWatch::~SignalWatch() {
  for (std::size_t i = 0; i < watched_signals.size(); ++i) {
    sigaction(watched_signals[i], &previous_[i], nullptr);
  }
  watched_network = nullptr;
  caught_signal = 0;
}

int SignalWatch::caught() noexcept {
  return caught_signal;
}

}  // namespace tagflow::detail
