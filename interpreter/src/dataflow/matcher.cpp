#include "dataflow/matcher.hpp"

#include <utility>

#include "dataflow/context.hpp"

namespace tagflow::detail {

Matcher::Matcher(const Layout& layout)
    : layout_(layout),
      joins_of_ages_(layout.joins_of_ages(), layout.most_ages()),
      queues_(layout.graph().size()),
      turnstiles_(layout.graph().size()) {
  for (const NodeId node : layout.own_serials()) {
    if (!is_source(layout.graph()[node])) {
      queues_[node] = std::make_unique<SerialQueue>(node, layout.most_ages(),
                                                    layout.links(node).previous_serials.size());
    }
  }
  for (const NodeId node : layout.graph().ids()) {
    if (layout.graph()[node].exclusive) {
      turnstiles_[node] = std::make_unique<Turnstile>();
    }
  }
}

void Matcher::offer(Port port, const Position& position, Value value, Effects& effects) {
  const Node& node = layout_.graph()[port.node];
  Instruction instruction{.node = port.node, .position = position};
  bool complete = true;
  if (node.kind == NodeKind::serial) {
    add_fireable(queues_[port.node]->offer(position, std::move(value)), effects);
    return;
  }
  if (node.kind == NodeKind::gather) {
    Context& context = *position.context;
    complete = context.parts.offer(0, context.gather, position.index, std::move(value));
  } else if (node.inputs.size() > 1) {
    complete = store_at(position).offer(row_at(position), layout_.join(port.node), port.input,
                                        std::move(value));
  } else {
    instruction.input = std::move(value);
  }
  if (complete) {
    make_fireable(std::move(instruction), effects);
  }
}

void Matcher::offer(const EndToken& end, Effects& effects) {
  add_fireable(queues_[end.node]->offer_end(end.ages), effects);
}

void Matcher::release(NodeId node, Effects& effects) {
  if (queues_[node]) {
    add_fireable(queues_[node]->release(), effects);
  } else if (turnstiles_[node]) {
    add_fireable(turnstiles_[node]->release(), effects);
  }
}

std::span<Value> Matcher::inputs(Instruction& instruction) {
  const Node& node = layout_.graph()[instruction.node];
  const Position& position = instruction.position;
  if (node.kind == NodeKind::gather) {
    return position.context->parts.inputs(0, position.context->gather);
  }
  if (node.inputs.size() > 1) {
    return store_at(position).inputs(row_at(position), layout_.join(instruction.node));
  }
  return {&instruction.input, 1};
}

void Matcher::make_fireable(Instruction instruction, Effects& effects) {
  if (const std::unique_ptr<Turnstile>& turnstile = turnstiles_[instruction.node]) {
    add_fireable(turnstile->offer(std::move(instruction)), effects);
  } else {
    effects.fireable.push_back(std::move(instruction));
  }
}

MatchStore& Matcher::store_at(const Position& position) {
  return position.context != nullptr ? position.context->joins : joins_of_ages_;
}

std::size_t Matcher::row_at(const Position& position) const {
  return position.context != nullptr ? position.index : position.age % layout_.most_ages();
}

}  // namespace tagflow::detail
