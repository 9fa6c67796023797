#include "dataflow/matching/lane.hpp"

#include <algorithm>
#include <utility>

namespace tagflow::detail {

Lane::Lane(Order order, std::size_t ends, Age first)
    : order_(order),
      queue_(first),
      missing_ends_(ends),
      arrived_(first),
      appended_(first),
      taken_without_a_gap_(first) {
  if (lags()) {
    queue_.add(first, {.values = only(Value(Gap::absent))});
  }
}

void Lane::offer(Batch&& batch) {
  if (order_ == Order::by_age || lags()) {
    const Age number = batch.position.age + (lags() ? 1 : 0);
    queue_.add(number, std::move(batch));
  } else {
    offer_arrival(std::move(batch));
  }
}

void Lane::offer_arrival(Batch&& batch) {
  Values& values = batch.values;
  arrived_ += values.size();
  const auto whole =
      static_cast<std::size_t>(std::ranges::find_if(values, &Value::is_discarded) - values.begin());
  if (whole < values.size()) {
    held_.push_back({after(batch.position, whole), split_off(values, whole)});
  }
  if (whole > 0) {
    append(std::move(batch));
  }
  append_held_if_last();
}

void Lane::offer_end(Age ages) {
  length_ = ages;
  --missing_ends_;
  append_held_if_last();
}

Values Lane::take(std::size_t count) {
  note_taking(count);
  return queue_.take(count);
}

void Lane::drop(std::size_t count) {
  note_taking(count);
  queue_.drop(count);
}

bool Lane::drop_before(Age age) {
  const Age first = taken();
  while (taken() < age && has_next() && !front().front().is_discarded()) {
    drop(1);
  }
  return taken() > first;
}

void Lane::note_taking(std::size_t count) {
  if (order_ != Order::by_arrival_within_window) {
    return;
  }
  taken_early_.emplace(next_position().age, count);
  while (const auto next = taken_early_.extract(taken_without_a_gap_)) {
    taken_without_a_gap_ += next.mapped();
  }
}

bool Lane::is_exhausted() const {
  // The last age's token is of no use to a lagging lane, but shows that the cycle is empty.
  return lags() ? has_next() : missing_ends_ == 0 && taken() == length_;
}

Age Lane::consumed() const noexcept {
  return order_ == Order::by_arrival_within_window ? taken_without_a_gap_ : taken();
}

void Lane::append(Batch&& batch) {
  const Age number = std::exchange(appended_, appended_ + batch.values.size());
  queue_.add(number, std::move(batch));
}

void Lane::append_held_if_last() {
  if (missing_ends_ == 0 && arrived_ == length_) {
    for (Batch& batch : std::exchange(held_, {})) {
      append(std::move(batch));
    }
  }
}

}  // namespace tagflow::detail
