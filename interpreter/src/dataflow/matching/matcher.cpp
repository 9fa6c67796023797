#include "dataflow/matching/matcher.hpp"

#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <utility>

#include "dataflow/matching/context.hpp"
#include "plan/timetable.hpp"

namespace tagflow::detail {
namespace {

/// How many of a concurrent node's instructions a rank fires at once, if that is limited.
std::optional<int> turns_of(const Node& node, const Cluster& cluster) {
  // One each to upload, compute and download. More would only hold memory.
  constexpr int turns_of_device = 3;
  if (node.offloads) {
    return turns_of_device + (node.may_compute ? own_workers(cluster) : 0);
  }
  return node.exclusive && node.kind != NodeKind::serial ? std::optional(1) : std::nullopt;
}

}  // namespace

Matcher::Matcher(const Layout& layout, const TimeSource& now, const Timings& timings,
                 TrafficLog* log, Deadlines* deadlines)
    : layout_(layout),
      deadlines_(deadlines),
      joins_of_ages_(layout.join_row(), layout.most_ages()),
      gates_(layout.graph().size()) {
  for (const NodeId node : layout.own_serials()) {
    if (is_head(layout.graph()[node])) {
      gates_[node].head = std::make_unique<StreamHead>(node, layout, now, timings, log, deadlines);
    } else {
      gates_[node].queue = std::make_unique<SerialQueue>(node, layout);
    }
  }
  for (const NodeId node : layout.graph().ids()) {
    if (const std::optional<int> turns = turns_of(layout.graph()[node], layout.cluster())) {
      gates_[node].turnstile = std::make_unique<Turnstile>(*turns);
      turnstiles_.push_back(gates_[node].turnstile.get());
    }
  }
}

void Matcher::offer(Port port, Batch&& batch, Effects& effects) {
  const NodePlan& plan = layout_.plan(port.node);
  if (plan.action == Action::start_stream) {
    gates_[port.node].head->offer(port.input, std::move(batch), effects);
  } else if (is_serial(plan)) {
    gates_[port.node].queue->offer(port.input, std::move(batch), effects);
  } else if (plan.action == Action::gather || plan.action == Action::fold) {
    offer_parts(port, std::move(batch), effects);
  } else if (plan.action == Action::sweep) {
    offer_to_system(port, std::move(batch), effects);
  } else if (plan.inputs > 1) {
    offer_to_join(port, std::move(batch), effects);
  } else {
    make_fireable({.node = port.node,
                   .items = batch.values.size(),
                   .position = batch.position,
                   .inputs = std::move(batch.values)},
                  effects);
  }
}

void Matcher::offer_parts(Port port, Batch&& batch, Effects& effects) {
  const Position position = batch.position;
  Context& context = *position.context;
  bool is_due = false;
  if (context.fold) {
    const std::uint64_t bytes = layout_.graph()[port].type->largest(batch.values);
    is_due = context.fold->offer(std::move(batch), bytes);
  } else {
    is_due = add_results(position, batch.values);
  }
  if (is_due) {
    make_fireable({.node = port.node, .position = position}, effects);
  }
}

/// A deadline ends where a system takes the item in.
void Matcher::offer_to_system(Port port, Batch&& batch, Effects& effects) {
  if (deadlines_ != nullptr) {
    const Clock::time_point now = deadlines_->now();
    // The system's own stream is not live, so the item is judged as at its head.
    const NodeId head = layout_.structure().streams[layout_.stream_of(port)].head;
    deadlines_->screen(head, batch.position, now, batch.values, effects);
    deadlines_->report(
        port,
        {.age = batch.position.age, .items = batch.values.size(), .started = now, .finished = now},
        effects);
  }
  gates_[port.node].intake->offer(std::move(batch), effects);
}

void Matcher::offer_to_join(Port port, Batch&& batch, Effects& effects) {
  Context* context = batch.position.context;
  MatchStore& store = context != nullptr ? *context->joins : joins_of_ages_;
  if (!gates_[port.node].turnstile) {
    store.offer(port, layout_.join(port.node), std::move(batch), effects.fireable);
    return;
  }
  std::vector<Instruction> complete;
  store.offer(port, layout_.join(port.node), std::move(batch), complete);
  for (Instruction& instruction : complete) {
    make_fireable(std::move(instruction), effects);
  }
}

void Matcher::offer(const EndToken& end, Effects& effects) {
  const Gates& gates = gates_[end.port.node];
  if (gates.head) {
    gates.head->offer_end(end.port.input, end.ages, effects);
  } else if (gates.intake != nullptr) {
    gates.intake->offer_end(end.ages, effects);
  } else {
    gates.queue->offer_end(end.port.input, end.ages, effects);
  }
}

void Matcher::make_fireable(Instruction&& instruction, Effects& effects) {
  Turnstile* turnstile = gates_[instruction.node].turnstile.get();
  if (turnstile != nullptr && !is_planned_elsewhere(instruction, layout_)) {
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

bool Matcher::has_queued_turns() const {
  return std::ranges::any_of(turnstiles_, &Turnstile::has_queue);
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

}  // namespace tagflow::detail
