#include "dataflow/matcher.hpp"

#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <utility>

#include "dataflow/context.hpp"

namespace tagflow::detail {

Matcher::Matcher(const Layout& layout)
    : layout_(layout),
      joins_of_ages_(layout.join_row(), layout.most_ages()),
      gates_(layout.graph().size()) {
  for (const NodeId node : layout.own_serials()) {
    if (is_head(layout.graph()[node])) {
      gates_[node].head = std::make_unique<StreamHead>(node, layout);
    } else {
      gates_[node].queue = std::make_unique<SerialQueue>(node, layout);
    }
  }
  for (const NodeId node : layout.graph().ids()) {
    // A serial node fires one instruction at a time as it is.
    if (layout.graph()[node].exclusive && layout.graph()[node].kind != NodeKind::serial) {
      gates_[node].turnstile = std::make_unique<Turnstile>();
    }
  }
}

void Matcher::offer(Port port, const Position& position, Value value, Effects& effects) {
  const Node& node = layout_.graph()[port.node];
  const Gates& gates = gates_[port.node];
  Instruction instruction{.node = port.node, .position = position};
  bool complete = false;
  if (gates.head) {
    gates.head->offer(port.input, position, std::move(value), effects);
  } else if (gates.queue) {
    gates.queue->offer(port.input, position, std::move(value), effects);
  } else if (node.kind == NodeKind::gather) {
    complete = offer_part(port, position, std::move(value));
  } else if (node.inputs.size() > 1) {
    complete = store_at(position).offer(row_at(position), layout_.join(port.node), port.input,
                                        std::move(value));
  } else {
    instruction.input = std::move(value);
    complete = true;
  }
  if (complete) {
    make_fireable(std::move(instruction), effects);
  }
}

bool Matcher::offer_part(Port port, const Position& position, Value value) const {
  Context& context = *position.context;
  if (context.fold) {
    const std::uint64_t bytes = token_bytes(*layout_.graph()[port].type, value);
    return context.fold->offer(position.index, std::move(value), bytes);
  }
  return context.results.offer(0, context.gather, row_at(position), std::move(value));
}

void Matcher::offer(const EndToken& end, Effects& effects) {
  const Gates& gates = gates_[end.port.node];
  if (gates.head) {
    gates.head->offer_end(end.port.input, end.ages, effects);
  } else {
    gates.queue->offer_end(end.port.input, end.ages, effects);
  }
}

void Matcher::make_fireable(Instruction instruction, Effects& effects) {
  if (Turnstile* turnstile = gates_[instruction.node].turnstile.get()) {
    add_fireable(turnstile->offer(std::move(instruction)), effects);
  } else {
    effects.fireable.push_back(std::move(instruction));
  }
}

void Matcher::release(NodeId node, Effects& effects) {
  const Gates& gates = gates_[node];
  if (gates.queue) {
    gates.queue->release(effects);
  } else if (gates.turnstile) {
    add_fireable(gates.turnstile->release(), effects);
  }
}

Inputs Matcher::inputs(Instruction& instruction) {
  const Node& node = layout_.graph()[instruction.node];
  const Position& position = instruction.position;
  if (node.kind == NodeKind::serial) {
    return gates_[instruction.node].queue->inputs();
  }
  if (node.kind == NodeKind::gather) {
    return position.context->results.inputs(0, position.context->gather);
  }
  if (node.inputs.size() > 1) {
    return store_at(position).inputs(row_at(position), layout_.join(instruction.node));
  }
  return {&instruction.input, 1};
}

bool Matcher::has_queued_turns() const {
  return std::ranges::any_of(
      gates_, [](const Gates& gates) { return gates.turnstile && gates.turnstile->has_queue(); });
}

std::vector<Wait> Matcher::waits() const {
  std::vector<Wait> waits;
  for (const NodeId node : layout_.own_serials()) {
    const Gates& gates = gates_[node];
    if (const std::optional<Wait> wait = gates.head ? gates.head->wait() : gates.queue->wait()) {
      waits.push_back(*wait);
    }
  }
  return waits;
}

MatchStore& Matcher::store_at(const Position& position) {
  return position.context != nullptr ? position.context->joins : joins_of_ages_;
}

std::size_t Matcher::row_at(const Position& position) const {
  return position.context != nullptr ? position.index % position.context->width
                                     : position.age % layout_.most_ages();
}

}  // namespace tagflow::detail
