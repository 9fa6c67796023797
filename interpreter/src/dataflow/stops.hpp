#pragma once

#include <atomic>
#include <limits>
#include <mutex>
#include <stop_token>
#include <vector>

#include "dataflow/layout.hpp"
#include "dataflow/position.hpp"
#include "protocol/first_failures.hpp"

namespace tagflow::detail {

/// What this rank knows of each stream's early end, and so of which work is still wanted.
/// Thread-safe.
class Stops {
 public:
  explicit Stops(const Layout& layout) : layout_(layout), streams_(layout.streams()) {}

  /// Gives up what comes after `failure`. Returns whether it is the first known in its stream.
  bool learn(const Failure& failure);

  void discard_from(StreamId stream, Age age);
  bool discards_any(StreamId stream) const { return streams_[stream].first_discarded != no_age; }

  /// An instruction of the failed age is wanted if it could lead to a failure that comes first.
  bool is_wanted(NodeId node, const Position& position) const;
  /// It only falls. The age just before it is the failed one, and earlier ones are wanted.
  const std::atomic<Age>& first_discarded(StreamId stream) const {
    return streams_[stream].first_discarded;
  }

  void request_stop(StreamId stream) { streams_[stream].stop.request_stop(); }
  bool is_stop_requested(StreamId stream) const { return streams_[stream].stop.stop_requested(); }
  std::stop_token stop_token(StreamId stream) const { return streams_[stream].stop.get_token(); }

  void cancel();
  bool is_cancelled() const noexcept { return cancelled_; }

  std::vector<Failure> first_failures() const;

 private:
  static constexpr Age no_age = std::numeric_limits<Age>::max();

  struct Stream {
    std::atomic<Age> first_discarded = no_age;
    std::stop_source stop;
  };

  bool comes_after_failure(NodeId node, const Position& position) const;

  const Layout& layout_;
  std::vector<Stream> streams_;
  std::atomic<bool> cancelled_ = false;

  mutable std::mutex mutex_;
  FirstFailures failures_;
};

}  // namespace tagflow::detail
