#include "dataflow/invocation.hpp"
#include <tagflow/graph/sweep_task.hpp>

#include "dataflow/traced_call.hpp"
#include "deadlines/deadlines.hpp"
#include "groups/meter.hpp"
#include "groups/stopwatch.hpp"

#include <algorithm>

namespace tagflow::detail {
namespace {

bool is_accepted(Gap gap, Accepts accepts) {
  return (gap == Gap::absent && accepts != Accepts::values) ||
         (gap == Gap::bypassed && accepts == Accepts::absence_and_bypass);
}

Reception reception_of(std::optional<Gap> gap, bool is_forsaken) {
  if (gap == Gap::discarded) {
    return Reception::unread;
  }
  return is_forsaken ? Reception::expired : Reception::taken;
}

}  // namespace

void Invocation::take_step(Step step, const std::function<void(Kernel&)>& call) {
  if (setting_.recorder == nullptr) {
    attempt(step, call);
    return;
  }
  TracedCall traced(setting_.recorder->log_of(host_.number()), node_, position_);
  traced_ = &traced;
  attempt(step, call);
  traced_ = nullptr;
  traced.end(step == Step::open ? CallOutcome::opened : CallOutcome::finished);
}

[[gnu::flatten]] std::optional<Gap> Invocation::fire_traced(Inputs inputs, Outputs& outputs) {
  TracedCall traced(setting_.recorder->log_of(host_.number()), node_, position_);
  if (setting_.recorder->keeps_events()) {
    traced.note_inputs(setting_.layout.graph()[node_], inputs);
  }
  if (inputs.empty() && cause_ != 0) {
    traced.note_cause(cause_);
  }
  if (const std::optional<Gap> gap = reason_to_skip(inputs)) {
    last_firing_ = traced.end(outcome_of_skipping(*gap));
    return gap;
  }
  const std::size_t earlier_outputs = outputs.size();
  traced_ = &traced;
  const bool has_returned = call_kernel(inputs, outputs);
  traced_ = nullptr;
  if (!has_returned) {
    last_firing_ = traced.end(CallOutcome::threw);
    return Gap::discarded;
  }
  const bool has_run_out = plan_->outputs > 0 && outputs.size() == earlier_outputs;
  last_firing_ = traced.end(has_run_out ? CallOutcome::ran_out : CallOutcome::returned);
  for (Value& output : std::span(outputs).subspan(earlier_outputs)) {
    output.set_maker(last_firing_);
  }
  return std::nullopt;
}

std::optional<Gap> Invocation::fire_timed(Inputs inputs, Outputs& outputs) {
  Deadlines& deadlines = *setting_.deadlines;
  const Clock::time_point started = deadlines.now();
  const bool is_forsaken = deadlines.screen(node_, position_, started, inputs, effects_);
  const bool has_item = std::ranges::any_of(inputs, &Value::has_value);
  const std::size_t earlier_outputs = outputs.size();
  std::optional<Gap> gap =
      setting_.recorder != nullptr ? fire_traced(inputs, outputs) : fire_unwatched(inputs, outputs);

  const Clock::time_point finished = deadlines.now();
  if (has_item && !gap && deadlines.enforce(node_, position_, finished, effects_)) {
    outputs.resize(earlier_outputs);
    gap = Gap::discarded;
  }
  if (plan_->action == Action::consume) {
    const Arrival arrival{.age = position_.age,
                          .reception = reception_of(gap, is_forsaken),
                          .started = started,
                          .finished = finished};
    deadlines.report({node_}, arrival, effects_);
  }
  return gap;
}

void Invocation::add_sample(Clock::time_point start) {
  const Clock::time_point end = setting_.now();
  setting_.timings.add(node_, {start, end, calls_, plan_->may_block});
  if (setting_.meter != nullptr && !has_waited_ && !is_serial(*plan_)) {
    setting_.meter->note_calls(node_, end - start, calls_);
  }
}

bool Invocation::fire(SweepTask& task) {
  const auto instances = static_cast<std::size_t>(volume(task.instances));
  std::optional<TracedCall> traced;
  if (setting_.recorder != nullptr) {
    traced_ = &traced.emplace(setting_.recorder->log_of(host_.number()), node_,
                              Position{.age = position_.age, .index = instances});
    traced->note_inputs(setting_.layout.graph()[node_], task);
  }
  task_ = &task;
  Value input = Value::of(&task);
  Outputs none;
  const bool has_returned = call_kernel({&input, 1}, none);
  calls_ += has_returned ? instances - 1 : 0;
  task_ = nullptr;
  traced_ = nullptr;
  if (traced) {
    last_firing_ = traced->end(has_returned ? CallOutcome::returned : CallOutcome::threw);
  }
  return has_returned;
}

Value Invocation::gap_token(Gap gap) const {
  Value token(gap);
  token.set_maker(last_firing_);
  return token;
}

void Invocation::append_gaps(Gap gap, Outputs& outputs) const {
  for (std::uint32_t output = 0; output < plan_->outputs; ++output) {
    outputs.push_back(gap_token(gap));
  }
}

bool Invocation::is_traced() const noexcept {
  return traced_ != nullptr && setting_.recorder->keeps_events();
}

std::shared_ptr<DeviceTrail> Invocation::device_trail() {
  // A device keeps real time, which the simulator does not.
  const bool is_kept = is_traced() && setting_.recorder->clock().is_real();
  return is_kept ? setting_.recorder->devices().trail_of(node_, position_.age) : nullptr;
}

Destination Invocation::destination_of(std::uint32_t output) const {
  const Layout& layout = setting_.layout;
  const Outlet outlet{node_, output};
  if (const Context* context = position_.context) {
    const bool repays = context->debt && context->debt->end == outlet;
    return repays ? Destination::host_only : Destination::unknown;
  }
  const auto on_host = std::ranges::count_if(layout.consumers(outlet), [&](Port port) {
    return is_sink(layout.graph()[port.node]) ||
           layout.rank_of(port.node, position_.home) != layout.rank();
  });
  if (on_host == 0) {
    return Destination::unknown;
  }
  return on_host < std::ssize(layout.consumers(outlet)) ? Destination::host
                                                        : Destination::host_only;
}

void Invocation::label(std::string_view text) {
  if (is_traced()) {
    traced_->label(text);
  }
}

std::size_t Invocation::begin_span(std::string_view name) {
  return is_traced() ? traced_->begin_note(NoteKind::span, name) : 0;
}

void Invocation::end_span(std::size_t number) noexcept {
  if (is_traced()) {
    traced_->end_note(number);
  }
}

std::stop_token Invocation::stop_token() const noexcept {
  return setting_.stops.stop_token(setting_.layout.links(node_).output_stream);
}

std::chrono::nanoseconds Invocation::time_left() const noexcept {
  const Clock::time_point needed = needed_by(position_);
  return needed == never ? std::chrono::nanoseconds::max() : needed - setting_.deadlines->now();
}

bool Invocation::is_wanted() const noexcept {
  const Deadlines* deadlines = setting_.deadlines;
  return position_.age < first_discarded_.load(std::memory_order_relaxed) &&
         (deadlines == nullptr || !deadlines->is_forsaken(node_, position_, deadlines->now()));
}

template <class Suspension>
void Invocation::wait_in(Suspension suspension) {
  has_waited_ = true;
  if (!is_serial(*plan_)) {
    // Any later call may wait too, and would hold up the rest of its batch, which need not wait.
    setting_.timings.give_up_on(node_);
  }
  const RunningKernels::Waiting waiting(setting_.running, slot_);
  const TracedCall::Wait traced_wait(traced_);
  const Stopwatch::Break unmetered(effects_.stopwatch);
  suspension();
}

void Invocation::pause(Clock::duration duration) {
  wait_in([&] { host_.sleep_for(duration); });
}

void Invocation::call_elsewhere(const std::function<void()>& call) {
  const bool offloads = setting_.layout.graph()[node_].offloads;
  wait_in([&] { offloads ? host_.wait_for_device(call) : host_.call_elsewhere(call); });
}

[[gnu::noinline]] std::optional<Gap> Invocation::find_reason_to_skip(Inputs inputs) const {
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
[[gnu::noinline]] void Invocation::fail(Step step) const {
  try {
    throw;
  } catch (const NestedFailure& nested) {
    setting_.ledger.fail_nested(node_, step, position_.age, nested.origin, effects_);
  } catch (...) {
    fail_as_itself(step);
  }
}

void Invocation::fail_as_itself(Step step) const {
  Tag failed = task_ != nullptr ? tag_of(*setting_.layout.graph()[node_].sweep, task_->ages,
                                         task_->failed_instance)
                                : tag();
  setting_.ledger.fail_step(node_, step, std::move(failed), current_exception_message(), effects_);
}

}  // namespace tagflow::detail
