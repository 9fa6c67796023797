#pragma once

#include <memory>
#include <span>
#include <vector>

#include "dataflow/effects.hpp"
#include "dataflow/layout.hpp"
#include "dataflow/match_store.hpp"
#include "dataflow/serial_queue.hpp"
#include "dataflow/turnstile.hpp"

namespace tagflow::detail {

/// Applies each node kind's firing rule to the tokens that reach this rank, and adds whatever
/// becomes fireable to `effects`. Thread-safe.
class Matcher {
 public:
  explicit Matcher(const Layout& layout);

  void offer(Port port, const Position& position, Value value, Effects& effects);
  void offer(const EndToken& end, Effects& effects);

  /// Passes on an instruction that lacks no input, as soon as its node is free.
  void make_fireable(Instruction instruction, Effects& effects);

  /// Says that a step of `node` is done, which lets a serial or exclusive node take its next.
  void release(NodeId node, Effects& effects);

  /// Where a fireable instruction's inputs lie. The caller empties them before it emits a result.
  std::span<Value> inputs(Instruction& instruction);

 private:
  MatchStore& store_at(const Position& position);
  std::size_t row_at(const Position& position) const;

  const Layout& layout_;
  MatchStore joins_of_ages_;
  /// By NodeId, and null for a node that needs none.
  std::vector<std::unique_ptr<SerialQueue>> queues_;
  std::vector<std::unique_ptr<Turnstile>> turnstiles_;
};

}  // namespace tagflow::detail
