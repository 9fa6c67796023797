#include "dataflow/matching/lanes.hpp"

#include <algorithm>
#include <utility>

namespace tagflow::detail {
namespace {

Lane::Order order_of(const Node& node, const Input& input, const Layout& layout) {
  if (node.numbering != Numbering::by_arrival) {
    return input.lags ? Lane::Order::lagging : Lane::Order::by_age;
  }
  const bool has_joins = layout.join_row().counters > 0;
  return has_joins ? Lane::Order::by_arrival_within_window : Lane::Order::by_arrival;
}

}  // namespace

Lanes::Lanes(NodeId node, const Layout& layout) : node_(node) {
  const Node& owner = layout.graph()[node];
  for (std::uint32_t input = 0; input < owner.inputs.size(); ++input) {
    lanes_.emplace_back(order_of(owner, owner.inputs[input], layout),
                        layout.links(node).previous_serials[input],
                        layout.resumption().first_age(layout.stream_of({node, input})));
  }
}

bool Lanes::have_next() const {
  return std::ranges::all_of(lanes_, &Lane::has_next);
}

Instruction Lanes::take(std::size_t most) {
  Instruction next{.node = node_, .items = most, .position = lanes_.front().next_position()};
  for (Lane& lane : lanes_) {
    next.items = std::min(next.items, lane.front().size());
  }
  if (lanes_.size() == 1) {
    next.inputs = lanes_.front().take(next.items);
    return next;
  }
  next.position.due = next_due();
  next.inputs.resize(next.items * lanes_.size());
  for (std::size_t input = 0; input < lanes_.size(); ++input) {
    const std::span<Value> tokens = lanes_[input].front();
    for (std::size_t item = 0; item < next.items; ++item) {
      next.inputs[(item * lanes_.size()) + input] = std::move(tokens[item]);
    }
    lanes_[input].drop(next.items);
  }
  return next;
}

Values Lanes::last_lagging() {
  Values tokens(lanes_.size());
  for (std::size_t input = 0; input < lanes_.size(); ++input) {
    if (lanes_[input].lags()) {
      tokens[input] = lanes_[input].front().front().share();
    }
  }
  return tokens;
}

/// The earliest of the items' deadlines. That of a gap counts only if there is no other.
Clock::time_point Lanes::next_due() {
  Clock::time_point of_items = never;
  Clock::time_point of_gaps = never;
  for (Lane& lane : lanes_) {
    Clock::time_point& earliest = lane.front().front().has_value() ? of_items : of_gaps;
    earliest = std::min(earliest, lane.lags() ? never : lane.next_position().due);
  }
  return of_items != never ? of_items : of_gaps;
}

bool Lanes::have_ended() const {
  return std::ranges::any_of(lanes_,
                             [](const Lane& lane) { return !lane.lags() && lane.is_exhausted(); });
}

bool Lanes::are_exhausted() const {
  return std::ranges::all_of(lanes_, &Lane::is_exhausted);
}

std::optional<Wait> Lanes::missing_input() const {
  const auto is_waiting = [](const Lane& lane) { return !lane.lags() && lane.has_next(); };
  const auto missing = std::ranges::find(lanes_, false, &Lane::has_next);
  if (missing == lanes_.end() || std::ranges::none_of(lanes_, is_waiting)) {
    return std::nullopt;
  }
  return Wait{.node = node_,
              .age = missing->taken(),
              .input = static_cast<std::uint32_t>(missing - lanes_.begin())};
}

}  // namespace tagflow::detail
