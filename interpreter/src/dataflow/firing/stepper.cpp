#include "dataflow/firing/stepper.hpp"

#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <utility>

#include "dataflow/firing/walk.hpp"

namespace tagflow::detail {

void Stepper::fire(Instruction& instruction, FiringHost& host, Effects& effects) {
  const NodeId node = instruction.node;
  if (instruction.step == Step::fire && brakes_.free_items(instruction) == 0) {
    brakes_.hold(std::move(instruction), effects);
  } else if (!is_serial(layout_.plan(node))) {
    fire_concurrent(instruction, host, effects);
    matcher_.release(node, effects);
  } else if (instruction.step == Step::fire) {
    fire_serial(instruction, host, effects);
  } else if (instruction.step == Step::open) {
    lifecycle_.open(node, host, effects);
    matcher_.release(node, effects);
  } else {
    finish(instruction, host, effects);
  }
}

void Stepper::fire_concurrent(Instruction& instruction, FiringHost& host, Effects& effects) {
  if (is_too_much_for_one(instruction)) {
    Instruction second_half = split_off(instruction, instruction.items / 2);
    matcher_.make_fireable(std::move(instruction), effects);
    matcher_.make_fireable(std::move(second_half), effects);
    return;
  }
  const NodePlan& plan = layout_.plan(instruction.node);
  if (plan.action == Action::fold) {
    contexts_.fold(instruction, host, effects);
  } else if (plan.action == Action::race) {
    race(instruction, host, effects);
  } else if (starts_walk(plan)) {
    Walk(instruction, setting_, shortcuts_, contexts_, router_, host, effects).run();
  } else if (std::optional<Instruction> rest = apply(instruction, SIZE_MAX, host, effects)) {
    matcher_.make_fireable(std::move(*rest), effects);
  }
}

void Stepper::race(Instruction& instruction, FiringHost& host, Effects& effects) {
  const NodeId choice = instruction.node;
  Value& token = instruction.inputs.front();
  {
    Invocation invocation(setting_, choice, instruction.position, 1, host, effects);
    Outputs unused;
    if (const std::optional<Gap> gap = invocation.fire(instruction.inputs, unused)) {
      token = invocation.gap_token(*gap);
    }
    token.set_maker(invocation.last_firing());
  }
  if (token.has_value()) {
    router_.begin_race(choice, instruction.position, std::move(token), effects);
  } else {
    router_.emit({layout_.plan(choice).partner}, {instruction.position, only(std::move(token))},
                 effects);
  }
}

bool Stepper::is_too_much_for_one(const Instruction& instruction) const {
  if (instruction.items == 1) {
    return false;
  }
  // The time of a choice or a scatter says nothing of the work that follows from it.
  if (layout_.plan(instruction.node).action != Action::apply) {
    return true;
  }
  const auto fits = [&](std::size_t calls) {
    return calls <= 1 || setting_.timings.is_within(Timings::grain, instruction.node, calls);
  };
  return !fits(instruction.items) &&
         !fits(count_calls(layout_.graph()[instruction.node], instruction));
}

void Stepper::fire_serial(Instruction& instruction, FiringHost& host, Effects& effects) {
  const Port port{instruction.node};
  const NodePlan& plan = layout_.plan(port.node);
  const bool consumes = plan.action == Action::consume;
  const std::size_t bytes = consumes ? layout_.graph()[port].type->largest(instruction.inputs) : 0;
  const std::size_t most =
      saver_ != nullptr ? saver_->before_firing(instruction, host, effects) : SIZE_MAX;
  std::optional<Instruction> rest = apply(instruction, most, host, effects);
  if (consumes) {
    const Age ages = instruction.position.age + instruction.items;
    ages_consumed_.store(ages - layout_.resumption().first_age(plan.stream),
                         std::memory_order_relaxed);
    if (plan.is_hosted) [[unlikely]] {
      host_sink_ = port.node;
      host_ages_consumed_ = ages;
    }
    report_consumed(port.node, ages, bytes, effects);
  }
  if (rest) {
    // It keeps the node's turn.
    effects.fireable.push_back(std::move(*rest));
  } else {
    matcher_.release(port.node, effects);
  }
}

void Stepper::hear_host(Effects& effects) {
  if (waits_for_host()) {
    report_consumed(host_sink_, host_ages_consumed_, 0, effects);
  }
}

void Stepper::report_consumed(NodeId sink, Age ages, std::size_t bytes, Effects& effects) {
  const NodePlan& plan = layout_.plan(sink);
  if (plan.is_hosted) [[unlikely]] {
    ages = std::min(ages, plan.kernel->host_mark());
    for (Age known = host_ages_retired_;
         known < ages && !host_ages_retired_.compare_exchange_weak(known, ages);) {
    }
  }
  const Consumed consumed{.stream = plan.stream, .reader = {sink}, .ages = ages, .bytes = bytes};
  effects.letters.push_back({layout_.rank_of_head(plan.stream), consumed});
}

std::optional<Instruction> Stepper::apply(Instruction& instruction, std::size_t most,
                                          FiringHost& host, Effects& effects) {
  const NodePlan& plan = layout_.plan(instruction.node);
  Batch results{.position = instruction.position};
  results.values.reserve(instruction.items * plan.outputs);
  const std::size_t free_items = std::min(brakes_.free_items(instruction), most);
  const std::size_t done =
      Invocation(setting_, instruction.node, instruction.position, instruction.items, host, effects)
          .fire_each(instruction.inputs, free_items, results.values);
  std::optional<Instruction> rest;
  if (done < instruction.items) {
    rest = split_off(instruction, done);
  }
  instruction.inputs.clear();
  router_.emit_all(instruction.node, std::move(results), effects);
  return rest;
}

void Stepper::finish(Instruction& instruction, FiringHost& host, Effects& effects) {
  const NodeId serial = instruction.node;
  const Age ages = instruction.position.age;
  if (saver_ != nullptr) {
    saver_->before_finish({serial, ages, ages, instruction.inputs}, host, effects);
  }
  instruction.inputs.clear();
  lifecycle_.finish(serial, ages, host, effects);
  if (layout_.plan(serial).action == Action::consume) {
    effects.letters.push_back({coordinator_rank, Finished{serial}});
  } else {
    router_.emit_end(serial, ages, effects);
  }
}

}  // namespace tagflow::detail
