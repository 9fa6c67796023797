#include "dataflow/matching/contexts.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "dataflow/matching/context.hpp"

namespace tagflow::detail {

void Contexts::begin(const Position& first, std::size_t parts, Effects& effects) {
  if (first.context->fold || parts == 0) {
    const NodeId gather = layout_.plan(first.context->scatter).partner;
    matcher_.make_fireable({.node = gather, .position = first}, effects);
  } else {
    release_parts(first, parts, effects);
  }
}

void Contexts::release_parts(const Position& part, std::size_t end, Effects& effects) {
  release_batches(part, end, layout_.batch_of_parts(end - part.index), effects);
}

void Contexts::release_batches(Position part, std::size_t end, std::size_t batch_size,
                               Effects& effects) {
  const NodeId scatter = part.context->scatter;
  while (part.index < end) {
    const std::size_t count = std::min(batch_size, end - part.index);
    Batch batch{.position = part};
    batch.values.reserve(count);
    for (; batch.values.size() < count; ++part.index) {
      take_part(part, batch.values, effects);
    }
    router_.emit({scatter}, std::move(batch), effects);
  }
}

void Contexts::fold(const Instruction& instruction, FiringHost& host, Effects& effects) {
  Position position = instruction.position;
  Fold& state = *position.context->fold;
  Fold::Turn turn = state.take_turn();
  position.index = turn.first_released;
  release_batches(position, turn.end_released, turn.batch_size, effects);
  position.index = turn.index;
  accumulate(instruction.node, position, std::move(turn.results), host, effects);
  if (turn.is_last) {
    const ContextHandle context(position.context);
    router_.emit({instruction.node}, {context->parent, only(std::move(state.total()))}, effects);
  } else if (state.end_turn()) {
    matcher_.make_fireable({.node = instruction.node, .position = position}, effects);
  }
}

void Contexts::accumulate(NodeId node, const Position& first, Values results, FiringHost& host,
                          Effects& effects) const {
  Value& total = first.context->fold->total();
  Invocation invocation(setting_, node, first, results.size(), host, effects);
  Values next_total;
  for (Value& result : results) {
    std::array inputs{std::move(total), std::move(result)};
    const std::optional<Gap> gap = invocation.fire(inputs, next_total);
    total = gap ? invocation.gap_token(*gap) : std::move(next_total.front());
    next_total.clear();
    invocation.next_item();
  }
}

}  // namespace tagflow::detail
