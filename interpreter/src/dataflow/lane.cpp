#include "dataflow/lane.hpp"

#include <utility>

namespace tagflow::detail {

Lane::Lane(Order order, std::size_t most_ages, std::size_t ends)
    : order_(order), ring_(most_ages), missing_ends_(ends) {
  if (lags()) {
    ring_.front() = Token{.value = Value(Gap::absent)};
  }
}

void Lane::offer(const Position& position, Value value) {
  Token token{.age = position.age, .home = position.home, .value = std::move(value)};
  if (order_ == Order::by_age || lags()) {
    ring_[(position.age + (lags() ? 1 : 0)) % ring_.size()] = std::move(token);
    return;
  }
  if (token.value.is_discarded()) {
    held_.push_back(std::move(token));
  } else {
    append(std::move(token));
  }
  append_held_if_last();
}

void Lane::offer_end(Age ages) {
  length_ = ages;
  --missing_ends_;
  append_held_if_last();
}

Lane::Token Lane::take() {
  Token token = std::exchange(ring_[taken_++ % ring_.size()], std::nullopt).value_or(Token());
  if (order_ == Order::by_arrival_within_window) {
    taken_early_.insert(token.age);
    while (taken_early_.erase(taken_without_a_gap_) > 0) {
      ++taken_without_a_gap_;
    }
  }
  return token;
}

bool Lane::is_exhausted() const {
  // The last age's token is of no use to a lagging lane, but shows that the cycle is empty.
  return lags() ? has_next() : missing_ends_ == 0 && taken_ == length_;
}

Age Lane::consumed() const noexcept {
  return order_ == Order::by_arrival_within_window ? taken_without_a_gap_ : taken_;
}

void Lane::append(Token token) {
  ring_[appended_++ % ring_.size()] = std::move(token);
}

void Lane::append_held_if_last() {
  if (missing_ends_ == 0 && appended_ + held_.size() == length_) {
    for (Token& token : std::exchange(held_, {})) {
      append(std::move(token));
    }
  }
}

}  // namespace tagflow::detail
