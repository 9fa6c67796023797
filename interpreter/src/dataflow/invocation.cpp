#include "dataflow/invocation.hpp"

#include <algorithm>

namespace tagflow::detail {
namespace {

bool is_accepted(Gap gap, Accepts accepts) {
  return (gap == Gap::absent && accepts != Accepts::values) ||
         (gap == Gap::bypassed && accepts == Accepts::absence_and_bypass);
}

}  // namespace

std::stop_token Invocation::stop_token() const noexcept {
  return setting_.stops.stop_token(setting_.layout.links(node_).output_stream);
}

void Invocation::pause(Clock::duration duration) {
  note_wait();
  const RunningKernels::Waiting waiting(setting_.running, slot_);
  host_.sleep_for(duration);
}

void Invocation::call_elsewhere(const std::function<void()>& call) {
  note_wait();
  const RunningKernels::Waiting waiting(setting_.running, slot_);
  host_.call_elsewhere(call);
}

/// Any later call may wait too, and would hold up the rest of its batch, which need not wait.
void Invocation::note_wait() const {
  if (!is_serial(*plan_)) {
    setting_.timings.give_up_on(node_);
  }
}

std::optional<Gap> Invocation::reason_to_skip(Inputs inputs) const {
  const Layout& layout = setting_.layout;
  std::optional<Gap> first;
  for (std::uint32_t i = 0; i < inputs.size(); ++i) {
    // All of a gather's parts come through its one input.
    const Port port{node_, std::min(i, plan_->inputs - 1)};
    if (inputs[i].has_value() || is_accepted(inputs[i].gap(), layout.graph()[port].accepts)) {
      continue;
    }
    first = std::min(first.value_or(inputs[i].gap()), inputs[i].gap());
    if (inputs[i].is_discarded()) {
      // The Stop may still be on its way, and a serial node must not fire past the gap meanwhile.
      setting_.stops.discard_from(layout.stream_of(port), position_.age + 1);
    }
  }
  return setting_.stops.is_wanted(node_, position_) ? first : Gap::discarded;
}

/// Call it inside a `catch` block.
void Invocation::fail(Step step) const {
  setting_.ledger.fail_step(node_, step, position_, current_exception_message(), effects_);
}

}  // namespace tagflow::detail
