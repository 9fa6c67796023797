#pragma once

#include <array>
#include <csignal>

namespace tagflow::detail {

class Network;

/// While it lives, the first SIGINT or SIGTERM that comes during a run is only noted, for the
/// runtime to act on. Any other has its usual effect. There may be one at a time.
class SignalWatch {
 public:
  /// A run is under way while `network` is leased.
  explicit SignalWatch(const Network& network);
  SignalWatch(const SignalWatch&) = delete;
  SignalWatch& operator=(const SignalWatch&) = delete;
  ~SignalWatch();

  /// The signal's number, or 0.
  static int caught() noexcept;

 private:
  static constexpr std::array watched_signals{SIGINT, SIGTERM};

  std::array<struct sigaction, watched_signals.size()> previous_{};
};

/// While it lives, SIGUSR1 is noted during a run that a SignalWatch watches, and else ignored.
class StatusSignal {
 public:
  StatusSignal();
  StatusSignal(const StatusSignal&) = delete;
  StatusSignal& operator=(const StatusSignal&) = delete;
  ~StatusSignal();

  /// Whether it has come since the last call.
  static bool take() noexcept;

 private:
  struct sigaction previous_{};
};

}  // namespace tagflow::detail
