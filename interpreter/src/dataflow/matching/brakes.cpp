#include "dataflow/matching/brakes.hpp"

#include <utility>

namespace tagflow::detail {

void Brakes::hold(Instruction&& instruction, Effects& effects) {
  const NodeId node = instruction.node;
  if (!is_serial(layout_.plan(node))) {
    matcher_.release(node, effects);
  }
  const std::scoped_lock lock(mutex_);
  Brake& brake = brakes_[layout_.plan(node).stream];
  const Age age = instruction.position.age;
  brake.held.emplace(age, std::move(instruction));
  // The horizon may have moved since the caller looked.
  let_through(brake, effects);
}

void Brakes::on(const Horizon& horizon, Effects& effects) {
  const std::scoped_lock lock(mutex_);
  Brake& brake = brakes_[horizon.stream];
  if (horizon.number > brake.last_number) {
    brake.last_number = horizon.number;
    brake.horizon = horizon.age;
    let_through(brake, effects);
  }
}

void Brakes::release(StreamId stream, Effects& effects) {
  on({.stream = stream, .age = no_horizon, .number = UINT64_MAX}, effects);
}

void Brakes::let_through(Brake& brake, Effects& effects) {
  while (!brake.held.empty() && brake.held.begin()->first < brake.horizon) {
    Instruction instruction = std::move(brake.held.extract(brake.held.begin()).mapped());
    if (is_serial(layout_.plan(instruction.node))) {
      effects.fireable.push_back(std::move(instruction));
    } else {
      matcher_.make_fireable(std::move(instruction), effects);
    }
  }
}

}  // namespace tagflow::detail
