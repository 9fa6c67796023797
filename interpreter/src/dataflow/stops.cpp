#include "dataflow/stops.hpp"

namespace tagflow::detail {
namespace {

/// A tag takes as long to build as it is deep. Skipping only saves time, so it is left at that.
constexpr std::uint32_t deepest_comparison = 256;

}  // namespace

bool Stops::learn(const Failure& failure) {
  discard_from(failure.stream, first_discarded_age(failure));
  const std::scoped_lock lock(mutex_);
  return failures_.add(failure);
}

void Stops::discard_from(StreamId stream, Age age) {
  std::atomic<Age>& first = streams_[stream].first_discarded;
  Age before = first.load();
  while (age < before && !first.compare_exchange_weak(before, age)) {
  }
}

bool Stops::is_wanted(NodeId node, const Position& position) const {
  const Stream& stream = streams_[layout_.links(node).input_stream];
  const Age first_discarded = stream.first_discarded.load(std::memory_order_relaxed);
  if (position.age + 1 == first_discarded && position.depth > 0) {
    return !comes_after_failure(node, position);
  }
  return position.age < first_discarded;
}

bool Stops::comes_after_failure(NodeId node, const Position& position) const {
  const NodeLinks& links = layout_.links(node);
  const std::scoped_lock lock(mutex_);
  const Failure* failure = failures_.at_an_age(links.input_stream);
  if (failure == nullptr || failure->age != position.age || links.first_reached < failure->node) {
    return false;
  }
  if (links.first_reached > failure->node) {
    return true;
  }
  return node == failure->node && position.depth <= deepest_comparison &&
         failure->origin.tag < to_tag(position);
}

void Stops::cancel() {
  cancelled_ = true;
  for (Stream& stream : streams_) {
    stream.stop.request_stop();
  }
}

std::vector<Failure> Stops::first_failures() const {
  const std::scoped_lock lock(mutex_);
  return failures_.all();
}

}  // namespace tagflow::detail
