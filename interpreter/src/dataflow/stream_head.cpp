#include "dataflow/stream_head.hpp"

namespace tagflow::detail {

void StreamHead::expect(std::optional<std::uint64_t> length) {
  const std::scoped_lock lock(mutex_);
  length_ = length;
}

std::optional<Instruction> StreamHead::begin() {
  const std::scoped_lock lock(mutex_);
  taken_ = false;
  return next_instruction();
}

std::optional<Instruction> StreamHead::stop() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  return next_instruction();
}

std::optional<StreamHead::Turn> StreamHead::claim(const Instruction& instruction) {
  const std::scoped_lock lock(mutex_);
  is_issued(instruction.urgency) = false;
  if (!has_turn()) {
    return std::nullopt;
  }
  taken_ = true;
  return Turn{.step = stopped_ ? Step::finish : Step::fire, .age = window_.opened()};
}

StreamHead::Published StreamHead::publish(std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  const Rank home = window_.open(bytes);
  taken_ = false;
  return {.home = home, .next = next_instruction()};
}

StreamHead::Status StreamHead::status() const {
  const std::scoped_lock lock(mutex_);
  return {.retired = window_.retired(), .length = length_};
}

bool& StreamHead::is_issued(Urgency urgency) {
  return urgency == Urgency::first ? issued_first_ : issued_last_;
}

std::optional<Instruction> StreamHead::next_instruction() {
  if (issued_first_ || !has_turn()) {
    return std::nullopt;
  }
  const Urgency urgency = window_.others_want_work() ? Urgency::first : Urgency::last;
  if (std::exchange(is_issued(urgency), true)) {
    return std::nullopt;
  }
  return Instruction{.node = source_, .urgency = urgency, .position = {.age = window_.opened()}};
}

}  // namespace tagflow::detail
