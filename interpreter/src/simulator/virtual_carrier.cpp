#include "simulator/virtual_carrier.hpp"

#include <memory>
#include <utility>

#include "workers/exception_state.hpp"
#include "workers/guarded_stack.hpp"

namespace tagflow::detail {
namespace {

constexpr std::size_t carrier_stack_bytes = std::size_t{8} << 20;

thread_local VirtualCarrier* running_carrier = nullptr;

}  // namespace

VirtualCarrier::VirtualCarrier()
    : FiringHost(0),
      other_side_(std::allocator_arg, GuardedStack(carrier_stack_bytes),
                  [this](boost::context::fiber&& caller) {
                    other_side_ = std::move(caller);
                    while (std::optional<Instruction> next = std::exchange(instruction_, {})) {
                      execution_->fire(*next, *this, effects_);
                      next.reset();
                      pause_ = {};
                      other_side_ = std::move(other_side_).resume();
                    }
                    return std::move(other_side_);
                  }) {}

VirtualCarrier::~VirtualCarrier() {
  // With nothing loaded, the fiber's loop ends.
  resume();
}

void VirtualCarrier::load(Execution& execution, Job job, int worker) {
  execution_ = &execution;
  instruction_ = std::move(job.instruction);
  run_number_ = job.run_number;
  renumber(worker);
}

VirtualCarrier::Pause VirtualCarrier::resume() {
  running_carrier = this;
  other_side_ = std::move(other_side_).resume();
  running_carrier = nullptr;
  return pause_;
}

VirtualCarrier* VirtualCarrier::current() noexcept {
  return running_carrier;
}

void VirtualCarrier::pause(Pause reason) {
  if (!is_handling_exception()) {
    pause_ = reason;
    other_side_ = std::move(other_side_).resume();
  }
}

}  // namespace tagflow::detail
