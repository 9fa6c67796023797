#include "dataflow/stream_head.hpp"

#include <tagflow/graph/value_type.hpp>

#include <utility>

namespace tagflow::detail {

StreamHead::StreamHead(NodeId node, const Layout& layout)
    : node_(node),
      layout_(layout),
      window_(layout.window_shape(layout.links(node).output_stream)),
      lanes_(node, layout) {}

void StreamHead::expect(std::optional<std::uint64_t> length) {
  const std::scoped_lock lock(mutex_);
  length_ = length;
}

void StreamHead::begin(Effects& effects) {
  const std::scoped_lock lock(mutex_);
  state_ = State::free;
  advance(effects);
}

void StreamHead::stop(Effects& effects) {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  advance(effects);
}

void StreamHead::offer(std::uint32_t input, const Position& position, Value value,
                       Effects& effects) {
  const std::scoped_lock lock(mutex_);
  lanes_[input].offer(position, std::move(value));
  drain(effects);
  advance(effects);
}

void StreamHead::offer_end(std::uint32_t input, Age ages, Effects& effects) {
  const std::scoped_lock lock(mutex_);
  lanes_[input].offer_end(ages);
  drain(effects);
  advance(effects);
}

std::optional<StreamHead::Turn> StreamHead::claim(const Instruction& instruction) {
  const std::scoped_lock lock(mutex_);
  is_issued(instruction.urgency) = false;
  if (!has_turn()) {
    return std::nullopt;
  }
  state_ = State::taken;
  Turn turn{.step = is_at_end() ? Step::finish : Step::fire, .age = window_.opened()};
  if (lanes_.size() == 0) {
    input_position_ = {.age = turn.age};
  } else if (turn.step == Step::fire && !expanding_) {
    input_position_ = lanes_.take();
    turn.inputs = lanes_.inputs();
    input_bytes_ = token_bytes(*layout_.graph()[Port{node_}].type, turn.inputs.front());
  }
  turn.position = input_position_;
  return turn;
}

Rank StreamHead::publish(std::uint64_t bytes, Effects& effects) {
  const std::scoped_lock lock(mutex_);
  const Rank home = window_.open(bytes);
  expanding_ = layout_.graph()[node_].numbering == Numbering::expanded;
  state_ = State::free;
  if (!expanding_) {
    report_consumed(effects);
  }
  advance(effects);
  return home;
}

void StreamHead::pass(Effects& effects) {
  const std::scoped_lock lock(mutex_);
  expanding_ = false;
  state_ = State::free;
  report_consumed(effects);
  advance(effects);
}

void StreamHead::close(Effects& effects) {
  const std::scoped_lock lock(mutex_);
  state_ = lanes_.size() > 0 ? State::draining : State::drained;
  drain(effects);
}

Rank StreamHead::publish_last() {
  const std::scoped_lock lock(mutex_);
  return window_.open(0);
}

StreamHead::Status StreamHead::status() const {
  const std::scoped_lock lock(mutex_);
  return {.retired = window_.retired(), .length = length_};
}

std::optional<Wait> StreamHead::wait() const {
  const std::scoped_lock lock(mutex_);
  if (state_ != State::free) {
    return std::nullopt;
  }
  return has_input() ? Wait{.node = node_, .age = window_.opened()} : lanes_.missing_input();
}

bool StreamHead::has_turn() const {
  return state_ == State::free && (is_at_end() || (has_input() && window_.has_credit()));
}

bool& StreamHead::is_issued(Urgency urgency) {
  return urgency == Urgency::first ? issued_first_ : issued_last_;
}

void StreamHead::advance(Effects& effects) {
  if (issued_first_ || !has_turn()) {
    return;
  }
  // An input that waits here has been made already, and holds memory.
  const bool is_urgent = window_.others_want_work() || (lanes_.size() > 0 && !expanding_);
  const Urgency urgency = is_urgent ? Urgency::first : Urgency::last;
  if (!std::exchange(is_issued(urgency), true)) {
    effects.fireable.push_back(
        {.node = node_, .urgency = urgency, .position = {.age = window_.opened()}});
  }
}

void StreamHead::drain(Effects& effects) {
  if (state_ != State::draining) {
    return;
  }
  for (std::size_t input = 0; input < lanes_.size(); ++input) {
    while (lanes_[input].has_next()) {
      lanes_[input].take();
    }
  }
  report_consumed(effects);
  if (lanes_.are_exhausted()) {
    state_ = State::drained;
    effects.letters.push_back({coordinator_rank, Finished{node_}});
  }
}

void StreamHead::report_consumed(Effects& effects) {
  for (Port port{node_}; port.input < lanes_.size(); ++port.input) {
    const Consumed consumed{.stream = layout_.stream_of(port),
                            .reader = port,
                            .ages = lanes_[port.input].consumed(),
                            .bytes = port.input == 0 ? input_bytes_ : 0,
                            .closed = state_ == State::draining};
    effects.letters.push_back({layout_.rank_of_head(consumed.stream), consumed});
  }
}

}  // namespace tagflow::detail
