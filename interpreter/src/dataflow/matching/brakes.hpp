#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

#include "dataflow/matching/matcher.hpp"

namespace tagflow::detail {

/// Holds back the instructions for whole ages that lie beyond their stream's Horizon. Thread-safe.
class Brakes {
 public:
  Brakes(const Layout& layout, Matcher& matcher)
      : layout_(layout), matcher_(matcher), brakes_(layout.streams()) {}

  /// How many of the items, from the first on, may be fired now.
  std::size_t free_items(const Instruction& instruction) const {
    const NodePlan& plan = layout_.plan(instruction.node);
    const Age horizon = brakes_[plan.stream].horizon.load(std::memory_order_relaxed);
    const Position& position = instruction.position;
    if (horizon == no_horizon || position.depth > 0 || plan.action == Action::consume) {
      return instruction.items;
    }
    return std::min<Age>(instruction.items, horizon - std::min(horizon, position.age));
  }

  /// Keeps an instruction that has no free item, and makes it fireable again once it has one. A
  /// serial one keeps its node's turn meanwhile.
  void hold(Instruction&& instruction, Effects& effects);

  void on(const Horizon& horizon, Effects& effects);
  /// For good. A stream that has failed may retire nothing until all its ages have come through.
  void release(StreamId stream, Effects& effects);

 private:
  struct Brake {
    std::atomic<Age> horizon = no_horizon;
    std::uint64_t last_number = 0;
    std::multimap<Age, Instruction> held;
  };

  void let_through(Brake& brake, Effects& effects);

  const Layout& layout_;
  Matcher& matcher_;
  std::mutex mutex_;
  /// By stream.
  std::vector<Brake> brakes_;
};

}  // namespace tagflow::detail
