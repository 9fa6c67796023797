#pragma once

#include <optional>

#include "dataflow/effects.hpp"
#include "dataflow/matching/lanes.hpp"
#include "spin_lock.hpp"

namespace tagflow::detail {

/// Lets the instructions of a serial node that keeps its stream out one at a time, in age order.
/// Thread-safe.
class SerialQueue {
 public:
  /// Nothing comes out before the first `release`, which stands for the node having opened.
  SerialQueue(NodeId node, const Layout& layout) : node_(node), lanes_(node, layout) {}

  void offer(std::uint32_t input, Batch&& batch, Effects& effects);
  void offer_end(std::uint32_t input, Age ages, Effects& effects);

  /// Says that the instruction that came out last is done.
  void release(Effects& effects);

  std::optional<Wait> wait();

 private:
  void issue_next(Effects& effects);

  SpinLock mutex_;
  NodeId node_;
  Lanes lanes_;
  bool busy_ = true;
};

}  // namespace tagflow::detail
