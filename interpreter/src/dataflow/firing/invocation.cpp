#include "dataflow/firing/invocation.hpp"

#include <tagflow/graph/sweep_task.hpp>

#include <algorithm>
#include <tuple>
#include <utility>

#include "dataflow/firing/traced_call.hpp"
#include "deadlines/deadlines.hpp"
#include "groups/meter.hpp"
#include "inspection/dumps.hpp"
#include "inspection/verifier.hpp"

namespace tagflow::detail {
namespace {

bool is_accepted(Gap gap, Accepts accepts) {
  switch (accepts) {
    case Accepts::absence:
      return gap == Gap::absent;
    case Accepts::absence_and_bypass:
      return gap == Gap::absent || gap == Gap::bypassed;
    case Accepts::failure:
      return gap == Gap::failed;
    default:
      return false;
  }
}

/// Call it inside a `catch` block.
bool is_fault_of_item() {
  try {
    throw;
  } catch (const SetupError&) {
    return false;
  } catch (const CancelledError&) {
    return false;
  } catch (...) {
    return true;
  }
}

Reception reception_of(std::optional<Gap> gap, bool is_forsaken) {
  if (gap == Gap::discarded) {
    return Reception::unread;
  }
  return is_forsaken ? Reception::expired : Reception::taken;
}

}  // namespace

void Invocation::take_step(Step step, const std::function<void(Kernel&)>& call) {
  if (setting_.recorder == nullptr || step == Step::save) {
    attempt(step, call);
    return;
  }
  TracedCall traced(setting_.recorder->log_of(host_.number()), node_, position_);
  traced_ = &traced;
  attempt(step, call);
  traced_ = nullptr;
  traced.end(step == Step::open ? CallOutcome::opened : CallOutcome::finished);
}

std::size_t Invocation::fire_each(Inputs inputs, std::size_t items, Outputs& outputs) {
  const std::size_t width = plan_->inputs;
  std::size_t done = 0;
  if (width == 1 && !setting_.is_watched) {
    done = fire_while_plain(inputs.first(items), outputs);
  }
  for (; done == 0 || (done < items && !is_overdue()); ++done) {
    if (const std::optional<Gap> gap = fire(inputs.subspan(done * width, width), outputs)) {
      append_gaps(*gap, outputs);
    }
    next_item();
  }
  return done;
}

/// For the usual node, which has one input. This loop takes half the instructions of the other.
std::size_t Invocation::fire_while_plain(Inputs inputs, Outputs& outputs) {
  std::size_t done = 0;
  for (Value& input : inputs) {
    if (!is_plain({&input, 1}) || is_overdue()) {
      break;
    }
    if (!call_kernel({&input, 1}, outputs)) [[unlikely]] {
      append_gaps(failure_.gap(), outputs);
    }
    next_item();
    ++done;
  }
  return done;
}

std::optional<Gap> Invocation::fire_watched(Inputs inputs, Outputs& outputs) {
  if (position_.age < setting_.layout.resumption().first_needed(node_)) {
    return reason_to_skip(inputs) == Gap::discarded ? Gap::discarded : Gap::bypassed;
  }
  return setting_.deadlines != nullptr ? fire_timed(inputs, outputs)
                                       : fire_untimed(inputs, outputs);
}

std::optional<Gap> Invocation::fire_untimed(Inputs inputs, Outputs& outputs) {
  if (setting_.recorder != nullptr) {
    return fire_traced(inputs, outputs);
  }
  if (const std::optional<Gap> gap = reason_to_skip(inputs)) {
    return gap;
  }
  return call_watched(inputs, outputs) ? std::nullopt : std::optional(failure_.gap());
}

inline bool Invocation::call_watched(Inputs inputs, Outputs& outputs) {
  return setting_.is_inspected ? call_inspected(inputs, outputs) : call_kernel(inputs, outputs);
}

[[gnu::noinline]] bool Invocation::call_inspected(Inputs inputs, Outputs& outputs) {
  const bool is_rechecked = setting_.verifier != nullptr && setting_.verifier->samples(node_);
  if (!is_rechecked && setting_.dumps == nullptr) {
    return call_kernel(inputs, outputs);
  }
  const Graph& graph = setting_.layout.graph();
  // A sweep leaves its inputs as they are, and they may be many.
  Specimen specimen = task_ == nullptr ? take_specimen(graph, node_, inputs) : Specimen();
  const std::size_t earlier_outputs = outputs.size();
  const bool has_returned = call_kernel(inputs, outputs);
  if (has_returned ? !is_rechecked : setting_.dumps == nullptr) {
    return has_returned;
  }
  if (task_ != nullptr) {
    specimen = take_specimen(graph, node_, inputs);
  }
  specimen.tag = has_returned ? tag() : failed_tag();
  specimen.rank = rank();
  if (has_returned) {
    setting_.verifier->send(std::move(specimen), inputs, Inputs(outputs).subspan(earlier_outputs),
                            effects_);
  } else {
    setting_.dumps->keep(std::move(specimen), failure_.has_failed());
  }
  return has_returned;
}

[[gnu::flatten]] std::optional<Gap> Invocation::fire_traced(Inputs inputs, Outputs& outputs) {
  TracedCall traced(setting_.recorder->log_of(host_.number()), node_, position_);
  if (setting_.recorder->keeps_events()) {
    traced.note_inputs(setting_.layout.graph()[node_], inputs);
  }
  if (inputs.empty() && cause_ != 0) {
    traced.note_cause(cause_);
  }
  traced_ = &traced;
  if (const std::optional<Gap> gap = reason_to_skip(inputs)) {
    traced_ = nullptr;
    last_firing_ = traced.end(outcome_of_skipping(*gap));
    return gap;
  }
  const std::size_t earlier_outputs = outputs.size();
  const bool has_returned = call_watched(inputs, outputs);
  traced_ = nullptr;
  if (!has_returned) {
    last_firing_ = traced.end(CallOutcome::threw);
    return failure_.gap();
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
  std::optional<Gap> gap = fire_untimed(inputs, outputs);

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
  const bool has_returned = call_watched({&input, 1}, none);
  calls_ += has_returned ? instances - 1 : 0;
  task_ = nullptr;
  traced_ = nullptr;
  if (traced) {
    last_firing_ = traced->end(has_returned ? CallOutcome::returned : CallOutcome::threw);
  }
  return has_returned;
}

Value Invocation::gap_token(Gap gap) const {
  Value token = gap == Gap::failed ? failure_.share() : Value(gap);
  token.set_maker(last_firing_);
  return token;
}

void Invocation::append_gaps(Gap gap, Outputs& outputs) const {
  for (std::uint32_t output = 0; output < plan_->outputs; ++output) {
    outputs.push_back(gap_token(gap));
  }
}

[[gnu::noinline]] std::optional<Gap> Invocation::find_reason_to_skip(Inputs inputs) {
  const Layout& layout = setting_.layout;
  std::optional<Gap> first;
  failure_ = {};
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
    } else if (inputs[i].has_failed()) {
      take_failure(inputs[i]);
    }
  }
  if (!setting_.stops.is_wanted(node_, position_)) {
    return Gap::discarded;
  }
  if (!first && !inputs.empty() && inputs.back().has_failed()) {
    note_recovery(inputs.back().read<Mishap>());
  }
  return first;
}

/// Of several, it keeps the one that a run without `recover` would have reported.
void Invocation::take_failure(const Value& token) {
  const auto order = [](const Value& failed) {
    const auto& mishap = failed.read<Mishap>();
    return std::tie(mishap.node, mishap.origin.tag);
  };
  if (!failure_.has_failed() || order(token) < order(failure_)) {
    failure_ = token.share();
  }
}

void Invocation::note_recovery(const Mishap& mishap) {
  setting_.ledger.count_recovered();
  if (is_traced()) {
    traced_->note_recovery(mishap.message);
  }
}

/// Call it inside a `catch` block.
[[gnu::noinline]] void Invocation::fail(Step step) {
  const Node& node = setting_.layout.graph()[node_];
  if (node.guarded && is_fault_of_item()) {
    const ErrorOrigin origin{node.name, tag(), rank(), current_exception_message()};
    failure_ = Value::failed_by(Mishap{node_, spell_failure(origin), origin});
    return;
  }
  failure_ = Value(Gap::discarded);
  try {
    throw;
  } catch (const NestedFailure& nested) {
    setting_.ledger.fail_nested(node_, step, position_.age, nested.origin, effects_);
  } catch (...) {
    setting_.ledger.fail_step(node_, step, failed_tag(), current_exception_message(), effects_);
  }
}

Tag Invocation::failed_tag() const {
  return task_ != nullptr
             ? tag_of(*setting_.layout.graph()[node_].sweep, task_->ages, task_->failed_instance)
             : tag();
}

}  // namespace tagflow::detail
