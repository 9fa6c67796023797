#pragma once

#include <array>
#include <csignal>

namespace tagflow::detail {

class Network;

/// While it lives, the first SIGINT or SIGTERM that comes during a run is only noted, for the
/// runtime to act on. Any other has its usual effect. SIGUSR1 is always only noted. There may be
/// one at a time.
class SignalWatch {
 public:
  /// A run is under way while `network` is leased.
  explicit SignalWatch(const Network& network);
  SignalWatch(const SignalWatch&) = delete;
  SignalWatch& operator=(const SignalWatch&) = delete;
  ~SignalWatch();

  /// The signal's number, or 0.
  static int caught() noexcept;
  /// Whether SIGUSR1 has come since the last call.
  static bool take_status_request() noexcept;

 private:
  static constexpr std::array watched_signals{SIGINT, SIGTERM, SIGUSR1};

  std::array<struct sigaction, watched_signals.size()> previous_{};
};

}  // namespace tagflow::detail
