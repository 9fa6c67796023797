#pragma once

#include <functional>
#include <thread>

#include "dataflow/firing/firing_host.hpp"

namespace tagflow::detail {

/// One of the program's own threads, while it fires instructions. Kernels run on its stack, and
/// block it when they wait.
class CallingThread final : public FiringHost {
 public:
  explicit CallingThread(int number) : FiringHost(number) {}

  void sleep_for(Clock::duration duration) override { std::this_thread::sleep_for(duration); }
  void call_elsewhere(const std::function<void()>& call) override { call(); }
};

}  // namespace tagflow::detail
