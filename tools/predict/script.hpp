#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "trace/model/traced_run.hpp"

namespace tagflow::predict {

using trace::FiringId;
using trace::NodeId;
using trace::Time;
using trace::TracedRun;

/// The work of a traced run, by node and tag, as a replay needs it. Tags are the same on any ranks
/// and workers, so it serves a run on any.
class Script {
 public:
  /// A tag takes as long to look up as it is deep.
  static constexpr std::uint32_t deepest_context = 4096;

  /// `run` must outlive it. Its first age becomes age 0. Throws Error unless it has run to its end
  /// with no event lost.
  explicit Script(const TracedRun& run);

  const TracedRun& run() const noexcept { return run_; }

  /// A node's `repeat`th call with a tag, from 0: one that expands has several. None if there is
  /// no such firing.
  FiringId find(NodeId node, const Tag& tag, std::size_t repeat = 0) const;

  /// A serial node's opening or finishing.
  FiringId find(NodeId node, trace::CallOutcome step) const;

  /// The time for which a firing needs a core, only its worker, and neither.
  struct Effort {
    Time work = 0;
    Time blocked = 0;
    Time wait = 0;
  };

  Effort effort_of(FiringId firing) const;

  /// A token that a firing made, as its consumer saw it.
  struct Product {
    FiringId maker = 0;
    /// The output that it left by, or for a scatter, the index of the part.
    std::uint32_t slot = 0;
    trace::Token token{};
  };

  /// By slot, which has one for each consumer.
  std::span<const Product> products_of(FiringId firing) const;

  /// The interpreter's usual time for an instruction.
  Time instruction_overhead() const noexcept { return instruction_overhead_; }

 private:
  void index_tags();
  void index_products();

  const TracedRun& run_;
  Time instruction_overhead_ = 0;
  /// A hash of a node and a tag, and its firings in their order. Sorted.
  std::vector<std::pair<std::uint64_t, FiringId>> by_tag_;
  std::map<std::pair<NodeId, trace::CallOutcome>, FiringId> steps_;
  /// Sorted by maker and slot.
  std::vector<Product> products_;
};

}  // namespace tagflow::predict
