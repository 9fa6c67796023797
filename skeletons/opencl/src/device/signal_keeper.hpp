#pragma once

#include <array>
#include <csignal>
#include <cstddef>

namespace tagflow::opencl::detail {

/// Puts the program's signal handlers back as it is destroyed. The LLVM inside a driver installs
/// its own, and these swallow some signals. SIGFPE's is left, as PoCL needs it for a kernel that
/// divides by zero.
class SignalKeeper {
 public:
  SignalKeeper() {
    for (std::size_t number = 0; number < signals.size(); ++number) {
      sigaction(signals.at(number), nullptr, &actions_.at(number));
    }
  }

  SignalKeeper(const SignalKeeper&) = delete;
  SignalKeeper& operator=(const SignalKeeper&) = delete;

  ~SignalKeeper() {
    for (std::size_t number = 0; number < signals.size(); ++number) {
      sigaction(signals.at(number), &actions_.at(number), nullptr);
    }
  }

 private:
  static constexpr std::array signals{SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGTRAP,
                                      SIGABRT, SIGBUS,  SIGUSR1, SIGSEGV, SIGUSR2,
                                      SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS};

  std::array<struct sigaction, signals.size()> actions_{};
};

}  // namespace tagflow::opencl::detail
