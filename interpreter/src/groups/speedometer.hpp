#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "protocol/messages.hpp"

namespace tagflow::detail {

/// Finds how fast the ranks are, from how long the calls of the same nodes have taken on them.
/// Not thread-safe.
class Speedometer {
 public:
  Speedometer(std::size_t ranks, std::size_t nodes) : ranks_(ranks), times_(ranks * nodes) {}

  /// `calls` is by NodeId.
  void add(Rank rank, std::span<const CallTimes> calls);

  /// Moves `speeds`, in which the fastest rank has 1, towards what has been seen. That of a rank
  /// which has shared no node with another stays as it is, against the others.
  void refine(std::vector<double>& speeds);

 private:
  std::size_t ranks_;
  /// By node and rank. They fade, since a rank's speed may change.
  std::vector<CallTimes> times_;
};

}  // namespace tagflow::detail
