#pragma once

#include <mutex>
#include <optional>

#include "dataflow/effects.hpp"
#include "dataflow/lanes.hpp"

namespace tagflow::detail {

/// Lets the instructions of a serial node that keeps its stream out one at a time, in age order.
/// Thread-safe.
class SerialQueue {
 public:
  /// Nothing comes out before the first `release`, which stands for the node having opened.
  SerialQueue(NodeId node, const Layout& layout) : node_(node), lanes_(node, layout) {}

  void offer(std::uint32_t input, const Position& position, Value value, Effects& effects);
  void offer_end(std::uint32_t input, Age ages, Effects& effects);

  /// The inputs of the instruction that came out last.
  Inputs inputs() noexcept { return lanes_.inputs(); }

  /// Says that this instruction is done.
  void release(Effects& effects);

  std::optional<Wait> wait();

 private:
  void issue_next(Effects& effects);

  std::mutex mutex_;
  NodeId node_;
  Lanes lanes_;
  bool busy_ = true;
};

}  // namespace tagflow::detail
