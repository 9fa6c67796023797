#pragma once

#include "workers/signal_stack.hpp"

namespace tagflow::detail {

/// While it lives, a fatal signal inside a kernel prints which that is, and then has the effect
/// that it would have had. There may be one at a time.
class CrashWatch {
 public:
  CrashWatch();
  CrashWatch(const CrashWatch&) = delete;
  CrashWatch& operator=(const CrashWatch&) = delete;
  ~CrashWatch();

 private:
  /// For the kernels of a sequential run.
  SignalStack stack_;
};

}  // namespace tagflow::detail
