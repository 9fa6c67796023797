#pragma once

#include <csignal>
#include <cstddef>

#include "workers/guarded_stack.hpp"

namespace tagflow::detail {

/// While it lives, its thread can handle a signal even when a kernel has overrun its stack.
class SignalStack {
 public:
  SignalStack() : memory_(GuardedStack(bytes).allocate()) {
    const stack_t own{
        .ss_sp = static_cast<std::byte*>(memory_.sp) - bytes, .ss_flags = 0, .ss_size = bytes};
    sigaltstack(&own, &previous_);
  }

  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;

  ~SignalStack() {
    sigaltstack(&previous_, nullptr);
    GuardedStack::deallocate(memory_);
  }

 private:
  static constexpr std::size_t bytes = std::size_t{256} << 10;

  boost::context::stack_context memory_;
  stack_t previous_{};
};

}  // namespace tagflow::detail
