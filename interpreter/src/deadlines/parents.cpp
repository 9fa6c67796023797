#include "deadlines/parents.hpp"

#include <algorithm>
#include <utility>

namespace tagflow::detail {

void Parents::begin(const Position& position) {
  current_ = position;
  parents_[position.age].arrival = {
      .age = position.age, .reception = Reception::unread, .started = deadlines_.now()};
}

Age Parents::add_child() {
  const Age age = current_.value_or(Position()).age;
  ++parents_.at(age).children;
  ++parents_.at(age).unsettled;
  return age;
}

void Parents::end(Effects& effects) {
  const std::optional<Position> position = std::exchange(current_, std::nullopt);
  if (!position) {
    return;
  }
  const Clock::time_point now = deadlines_.now();
  const bool has_failed = deadlines_.is_discarded(layout_.links(head_).input_stream, position->age);
  Reception own = Reception::unread;
  if (parents_.at(position->age).children == 0 && !has_failed) {
    own = deadlines_.is_forsaken(head_, *position, now) ? Reception::expired : Reception::taken;
  }
  settle_child(position->age, own, now, effects);
}

void Parents::settle_child(Age parent, Reception reception, Clock::time_point finished,
                           Effects& effects) {
  auto& [arrival, children, unsettled] = parents_.at(parent);
  arrival.reception = std::max(arrival.reception, reception);
  arrival.finished = std::max(arrival.finished, finished);
  if (--unsettled > 0) {
    return;
  }
  for (Port port{head_}; port.input < layout_.plan(head_).inputs; ++port.input) {
    deadlines_.report(port, arrival, effects);
  }
  parents_.erase(parent);
}

}  // namespace tagflow::detail
