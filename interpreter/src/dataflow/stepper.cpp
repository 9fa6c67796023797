#include "dataflow/stepper.hpp"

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
    kernels_.open(instruction.node, effects);
  } else {
    fire_by_kind(instruction, host, effects);
  }
  matcher_.release(instruction.node, effects);
}

void Stepper::fire_by_kind(Instruction& instruction, FiringHost& host, Effects& effects) {
  const Node& node = layout_.graph()[instruction.node];
  if (node.kind == NodeKind::scatter) {
    scatter(instruction, host, effects);
  } else if (node.kind == NodeKind::gather) {
    gather(instruction, host, effects);
  } else if (is_sink(node)) {
    consume(instruction, host, effects);
  } else {
    apply(instruction, host, effects);
  }
}

void Stepper::apply(Instruction& instruction, FiringHost& host, Effects& effects) {
  const std::span<Value> inputs = matcher_.inputs(instruction);
  kernels_.fire(instruction.node, instruction.position, inputs, host, effects);
  for (Value& input : inputs) {
    input = Value();
  }
  router_.emit(instruction.node, instruction.position, take_output(effects), effects);
}

void Stepper::consume(Instruction& instruction, FiringHost& host, Effects& effects) {
  const NodeId sink = instruction.node;
  const Consumed consumed{
      .sink = sink,
      .ages = instruction.position.age + 1,
      .bytes = token_bytes(*layout_.graph()[sink].inputs.front().type, instruction.input)};
  kernels_.fire(sink, instruction.position, matcher_.inputs(instruction), host, effects);
  effects.letters.push_back({layout_.rank_of(layout_.links(sink).source), consumed});
}

void Stepper::scatter(Instruction& instruction, FiringHost& host, Effects& effects) {
  const NodeId node = instruction.node;
  const NodeId gather = layout_.links(node).gather;
  const Position& parent = instruction.position;
  auto context = std::make_unique<Context>(Context{parent, std::move(instruction.input)});
  if (!kernels_.fire(node, parent, {&context->whole, 1}, host, effects)) {
    router_.emit(gather, parent, Value(), effects);
    return;
  }
  const std::size_t count = effects.outputs.size();
  RowShape gather_row;
  context->gather = add_join(gather_row, count);
  context->parts = MatchStore(gather_row, 1);
  context->joins = MatchStore(layout_.joins_inside(node), count);

  Position part{.age = parent.age,
                .context = context.release(),
                .depth = parent.depth + 1,
                .home = parent.home};
  if (count == 0) {
    matcher_.make_fireable({.node = gather, .position = part}, effects);
  }
  for (; part.index < count; ++part.index) {
    router_.emit(node, part, std::move(effects.outputs[part.index]), effects);
  }
  effects.outputs.clear();
}

void Stepper::gather(Instruction& instruction, FiringHost& host, Effects& effects) {
  const std::unique_ptr<Context> context(instruction.position.context);
  kernels_.fire(instruction.node, context->parent, matcher_.inputs(instruction), host, effects);
  router_.emit(instruction.node, context->parent, take_output(effects), effects);
}

void Stepper::finish(NodeId serial, Age ages, FiringHost& host, Effects& effects) {
  kernels_.finish(serial, ages, host, effects);
  if (is_sink(layout_.graph()[serial])) {
    effects.letters.push_back({coordinator_rank, SinkFinished{}});
  } else {
    router_.emit_end(serial, ages, effects);
  }
}

}  // namespace tagflow::detail
