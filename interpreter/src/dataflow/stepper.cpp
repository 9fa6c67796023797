#include "dataflow/stepper.hpp"

#include <tagflow/graph/value_type.hpp>

#include <array>
#include <memory>
#include <utility>

#include "dataflow/context.hpp"

namespace tagflow::detail {

void Stepper::fire(Instruction instruction, FiringHost& host, Effects& effects) {
  if (instruction.step == Step::finish) {
    finish(instruction.node, instruction.position.age, host, effects);
    return;
  }
  if (instruction.step == Step::open) {
    kernels_.open(instruction.node, host, effects);
  } else {
    fire_by_kind(instruction, host, effects);
  }
  matcher_.release(instruction.node, effects);
}

void Stepper::fire_by_kind(Instruction& instruction, FiringHost& host, Effects& effects) {
  const Node& node = layout_.graph()[instruction.node];
  if (node.kind == NodeKind::choice) {
    choose(instruction, host, effects);
  } else if (node.kind == NodeKind::scatter) {
    scatter(instruction, host, effects);
  } else if (node.folds) {
    fold(instruction, host, effects);
  } else if (node.kind == NodeKind::gather) {
    gather(instruction, host, effects);
  } else if (is_sink(node)) {
    consume(instruction, host, effects);
  } else {
    apply(instruction, host, effects);
  }
}

void Stepper::apply(Instruction& instruction, FiringHost& host, Effects& effects) {
  const Inputs inputs = matcher_.inputs(instruction);
  const auto gap = kernels_.fire(instruction.node, instruction.position, inputs, host, effects);
  clear(inputs);
  router_.emit_all(instruction.node, instruction.position, gap, effects);
}

void Stepper::consume(Instruction& instruction, FiringHost& host, Effects& effects) {
  const Inputs inputs = matcher_.inputs(instruction);
  const Port port{instruction.node};
  const Consumed consumed{.stream = layout_.stream_of(port),
                          .reader = port,
                          .ages = instruction.position.age + 1,
                          .bytes = token_bytes(*layout_.graph()[port].type, inputs.front())};
  kernels_.fire(instruction.node, instruction.position, inputs, host, effects);
  clear(inputs);
  ages_consumed_.store(consumed.ages, std::memory_order_relaxed);
  effects.letters.push_back({layout_.rank_of_head(consumed.stream), consumed});
}

void Stepper::choose(Instruction& instruction, FiringHost& host, Effects& effects) {
  const NodeId node = instruction.node;
  const Position& position = instruction.position;
  const auto gap = kernels_.fire(node, position, {&instruction.input, 1}, host, effects);
  Value verdict = take_output(gap, effects);
  if (gap) {
    router_.emit({layout_.links(node).partner}, position, std::move(verdict), effects);
  } else {
    router_.emit({node, verdict.read<bool>() ? 0U : 1U}, position, std::move(instruction.input),
                 effects);
  }
}

void Stepper::scatter(Instruction& instruction, FiringHost& host, Effects& effects) {
  const NodeId node = instruction.node;
  const NodeId gather = layout_.links(node).partner;
  const Position& parent = instruction.position;
  auto context = std::make_unique<Context>(
      Context{.parent = parent, .scatter = node, .whole = std::move(instruction.input)});
  if (const auto gap = kernels_.fire(node, parent, {&context->whole, 1}, host, effects)) {
    router_.emit({gather}, parent, Value(*gap), effects);
    return;
  }
  context->parts = std::move(effects.outputs.front());
  const std::size_t count = layout_.graph()[node].parts.count(context->parts);
  const bool folds = layout_.graph()[gather].folds;
  if (folds) {
    context->fold =
        std::make_unique<Fold>(count, layout_.fold_limits(), std::move(effects.outputs.back()));
    context->width = context->fold->width();
  } else {
    RowShape gather_row;
    context->gather = add_join(gather_row, count);
    context->results = MatchStore(gather_row, 1);
    context->width = count;
  }
  effects.outputs.clear();
  context->joins = MatchStore(layout_.join_row(), context->width);

  const Position part{.age = parent.age,
                      .context = context.release(),
                      .depth = parent.depth + 1,
                      .home = parent.home};
  if (folds || count == 0) {
    matcher_.make_fireable({.node = gather, .position = part}, effects);
  } else {
    release_parts(part, 0, count, effects);
  }
}

void Stepper::release_parts(Position part, std::size_t first, std::size_t end, Effects& effects) {
  const NodeId scatter = part.context->scatter;
  for (part.index = first; part.index < end; ++part.index) {
    router_.emit({scatter}, part, kernels_.take_part(part, effects), effects);
  }
}

void Stepper::gather(Instruction& instruction, FiringHost& host, Effects& effects) {
  const std::unique_ptr<Context> context(instruction.position.context);
  const Inputs parts = matcher_.inputs(instruction);
  const auto gap = kernels_.fire(instruction.node, context->parent, parts, host, effects);
  router_.emit_all(instruction.node, context->parent, gap, effects);
}

void Stepper::fold(Instruction& instruction, FiringHost& host, Effects& effects) {
  Position& position = instruction.position;
  Fold& state = *position.context->fold;
  Fold::Turn turn = state.take_turn();
  position.index = turn.index;
  release_parts(position, turn.first_released, turn.end_released, effects);
  if (turn.result) {
    std::array inputs{std::move(state.total()), std::move(*turn.result)};
    state.total() =
        take_output(kernels_.fire(instruction.node, position, inputs, host, effects), effects);
  }
  if (turn.is_last) {
    const std::unique_ptr<Context> context(position.context);
    router_.emit({instruction.node}, context->parent, std::move(state.total()), effects);
  } else if (state.end_turn()) {
    matcher_.make_fireable({.node = instruction.node, .position = position}, effects);
  }
}

void Stepper::finish(NodeId serial, Age ages, FiringHost& host, Effects& effects) {
  kernels_.finish(serial, ages, host, effects);
  if (is_sink(layout_.graph()[serial])) {
    effects.letters.push_back({coordinator_rank, Finished{serial}});
  } else {
    router_.emit_end(serial, ages, effects);
  }
}

}  // namespace tagflow::detail
