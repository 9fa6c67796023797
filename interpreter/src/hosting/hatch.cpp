#include "hosting/hatch.hpp"

#include <utility>

#include "dataflow/cluster.hpp"

namespace tagflow::detail {
namespace {

// Enough for whole batches, or for the host to get one large item ahead.
constexpr std::size_t most_items_waiting = 2 * usual_largest_batch;
constexpr std::size_t most_bytes_waiting = std::size_t{1} << 20;

}  // namespace

bool Hatch::has_room() const {
  return items_waiting_ < most_items_waiting && bytes_waiting_ < most_bytes_waiting;
}

bool Hatch::put(Value item, std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (!takes_items()) {
    return false;
  }
  items_.push_back({std::move(item), bytes});
  ++items_waiting_;
  bytes_waiting_ += bytes;
  ++put_;
  return true;
}

void Hatch::close() {
  const std::scoped_lock lock(mutex_);
  is_closed_ = true;
  changed_.notify_all();
}

Value Hatch::take() {
  const std::scoped_lock lock(mutex_);
  if (results_.empty()) {
    return {};
  }
  Value result = std::move(results_.front().value);
  results_.pop_front();
  note_results();
  return result;
}

void Hatch::stop_holding() {
  const std::scoped_lock lock(mutex_);
  holds_ = false;
  note_results();
}

void Hatch::begin_call() {
  const std::scoped_lock lock(mutex_);
  first_of_call_ = put_;
  note_results();
}

Values Hatch::end_call() {
  const std::scoped_lock lock(mutex_);
  first_of_call_ = no_age;
  note_results();
  return std::exchange(answers_, {});
}

bool Hatch::wait(const std::function<bool()>& is_ready, Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  return changed_.wait_until(lock, deadline, is_ready);
}

Value Hatch::fetch() {
  const std::scoped_lock lock(mutex_);
  if (items_.empty()) {
    return {};
  }
  const bool had_room = has_room();
  Item item = std::move(items_.front());
  items_.pop_front();
  --items_waiting_;
  bytes_waiting_ -= item.bytes;
  if (!had_room) {
    changed_.notify_all();
  }
  return std::move(item.value);
}

void Hatch::deliver(Age age, Value token) {
  const std::scoped_lock lock(mutex_);
  const bool had_result = has_result();
  if (age >= first_of_call_) {
    answers_.push_back(std::move(token));
  } else if (token.has_value()) {
    results_.push_back({std::move(token), age});
    note_results();
  }
  delivered_ = age + 1;
  if (has_result() != had_result || is_answered()) {
    changed_.notify_all();
  }
}

void Hatch::end_inlet() {
  const std::scoped_lock lock(mutex_);
  has_inlet_ended_ = true;
  items_.clear();
  changed_.notify_all();
}

void Hatch::end_outlet() {
  const std::scoped_lock lock(mutex_);
  has_outlet_ended_ = true;
  changed_.notify_all();
}

void Hatch::note_results() {
  results_waiting_ = results_.size();
  const bool is_holding = holds_ && first_of_call_ == no_age && !results_.empty();
  first_held_ = is_holding ? results_.front().age : no_age;
}

}  // namespace tagflow::detail
