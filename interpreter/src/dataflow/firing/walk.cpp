#include "dataflow/firing/walk.hpp"

#include <memory>
#include <utility>

namespace tagflow::detail {
namespace {

/// How long parts may be kept from other workers, going by the nodes' usual times.
constexpr std::chrono::microseconds time_for_a_walk(100);
constexpr std::chrono::nanoseconds time_for_a_step(20);

Position part_of(Context& context, std::size_t index) {
  return {.age = context.parent.age,
          .context = &context,
          .index = index,
          .depth = context.parent.depth + 1,
          .home = context.parent.home,
          .due = context.parent.due};
}

}  // namespace

Walk::Walk(Instruction& instruction, const CallSetting& setting, const Shortcuts& shortcuts,
           Contexts& contexts, Router& router, FiringHost& host, Effects& effects)
    : timings_(setting.timings),
      layout_(setting.layout),
      shortcuts_(shortcuts),
      contexts_(contexts),
      router_(router),
      effects_(effects),
      time_left_(layout_.cluster().fusion ? time_for_a_walk : Clock::duration::zero()),
      first_{.node = instruction.node, .action = layout_.plan(instruction.node).action},
      invocation_(setting, instruction.node, instruction.position, 1, host, effects),
      buffers_{std::move(instruction.inputs), Values()} {}

// A step costs less than the calls between these functions would.
[[gnu::flatten]] void Walk::run() {
  for (Hop hop = first_;; invocation_.turn_to(hop.node)) {
    hop = go_on_from(fire(hop));
    if (hop.node == no_node) {
      return;
    }
  }
}

Outlet Walk::fire(Hop hop) {
  switch (hop.action) {
    case Action::choose:
      return choose(hop.node);
    case Action::scatter:
      return scatter(hop.node);
    case Action::gather:
      return gather(hop.node);
    default:
      return apply(hop.node);
  }
}

bool Walk::call(Inputs inputs) {
  outputs_->clear();
  const std::optional<Gap> gap = invocation_.fire(inputs, *outputs_);
  if (gap) [[unlikely]] {
    *token_ = only(invocation_.gap_token(*gap));
  }
  return !gap;
}

Outlet Walk::apply(NodeId node) {
  if (call({token_->data(), 1})) {
    token_->clear();
    std::swap(token_, outputs_);
  }
  return {node};
}

Outlet Walk::choose(NodeId node) {
  if (!call({token_->data(), 1})) {
    return {layout_.plan(node).partner};
  }
  if (const Stamp choice = outputs_->front().maker(); choice != 0) {
    token_->front().set_maker(choice);
  }
  return {node, outputs_->front().read<bool>() ? 0U : 1U};
}

Outlet Walk::scatter(NodeId node) {
  auto opened = std::make_unique_for_overwrite<Context>();
  opened->whole = std::move(token_->front());
  if (!call({&opened->whole, 1})) {
    return {layout_.plan(node).partner};
  }
  Context& context = *opened.release();
  context.parent = position();
  context.scatter = node;
  context.limit = limit_at(position());
  const std::size_t count = contexts_.prepare(context, *outputs_);
  if (is_better_walked(context)) {
    withheld_.emplace_back().context = &context;
  } else {
    has_released_parts_ = true;
    contexts_.begin(part_of(context, 0), count, effects_);
  }
  return {};
}

/// Parts that go to a stage are better off in batches, which other nodes would only take apart.
bool Walk::is_better_walked(const Context& context) const {
  const Hop hop = shortcuts_.from({context.scatter}, context);
  return !context.results.empty() && hop.node != no_node && hop.action != Action::apply &&
         time_left_ > Clock::duration::zero();
}

Outlet Walk::gather(NodeId node) {
  const ContextHandle context(position().context);
  position() = context->parent;
  invocation_.follow(context->maker);
  if (call(context->results)) {
    std::swap(token_, outputs_);
  }
  return {node};
}

Outlet Walk::take_withheld_part() {
  Context& context = *withheld_.back().context;
  position() = part_of(context, withheld_.back().next++);
  if (position().index + 1 == context.results.size()) {
    withheld_.pop_back();
  }
  token_->clear();
  contexts_.take_part(position(), *token_, effects_);
  return {context.scatter};
}

Walk::Hop Walk::go_on_from(Outlet outlet) {
  for (; outlet.node != no_node || !withheld_.empty(); outlet = {}) {
    if (outlet.node == no_node) {
      outlet = take_withheld_part();
    }
    const Hop hop =
        position().context != nullptr ? shortcuts_.from(outlet, *position().context) : Hop();
    if (hop.node == no_node || !can_afford(hop.node)) {
      let_go(outlet);
      break;
    }
    if (hop.starts_round) {
      ++position().index;
    }
    if (hop.action != Action::gather || hand_in()) {
      return hop;
    }
  }
  return {};
}

bool Walk::can_afford(NodeId node) {
  const Clock::duration time = timings_.call_time(node);
  time_left_ -= time + time_for_a_step;
  return time <= Timings::moment && time_left_ > Clock::duration::zero() &&
         !invocation_.is_overdue();
}

bool Walk::hand_in() {
  Context& context = *position().context;
  if (has_released_parts_ || withheld_.empty() || withheld_.back().context != &context) {
    return add_results(position(), {token_->data(), 1});
  }
  // No other thread knows of this context, which saves a locked instruction.
  context.results[position().index] = std::move(token_->front());
  context.missing.store(context.missing.load(std::memory_order_relaxed) - 1,
                        std::memory_order_relaxed);
  return false;
}

void Walk::let_go(Outlet outlet) {
  // Another worker may take the token on to the run's end, and must find the counts complete.
  invocation_.account_for_calls();
  router_.emit(outlet, {position(), std::move(*token_)}, effects_);
  for (; !withheld_.empty(); withheld_.pop_back()) {
    Context& context = *withheld_.back().context;
    contexts_.release_parts(part_of(context, withheld_.back().next), context.results.size(),
                            effects_);
  }
}

}  // namespace tagflow::detail
