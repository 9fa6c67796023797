#pragma once

#include <memory>
#include <vector>

#include "dataflow/effects.hpp"
#include "dataflow/layout.hpp"
#include "dataflow/match_store.hpp"
#include "dataflow/serial_queue.hpp"
#include "dataflow/stream_head.hpp"
#include "dataflow/turnstile.hpp"

namespace tagflow::detail {

/// Applies each node kind's firing rule to the tokens that reach this rank, and adds whatever
/// becomes fireable to `effects`. Thread-safe.
class Matcher {
 public:
  explicit Matcher(const Layout& layout);

  /// The port's node must have a kernel.
  void offer(Port port, const Position& position, Value value, Effects& effects);
  void offer(const EndToken& end, Effects& effects);

  /// Passes on an instruction that lacks no input, as soon as its node is free.
  void make_fireable(Instruction instruction, Effects& effects);

  /// Says that a step of `node` is done, which lets a serial or exclusive node take its next.
  void release(NodeId node, Effects& effects);

  /// Where a fireable instruction's inputs lie. The caller empties them before it emits a result.
  Inputs inputs(Instruction& instruction);

  /// Null unless `node` starts a stream on this rank.
  StreamHead* head(NodeId node) const { return gates_[node].head.get(); }

  /// Null unless `node` is concurrent and exclusive.
  Turnstile* turnstile(NodeId node) const { return gates_[node].turnstile.get(); }
  bool has_queued_turns() const;

  /// What the serial nodes here are waiting for.
  std::vector<Wait> waits() const;

 private:
  /// What a node's instructions must pass. Most nodes have none of these.
  struct Gates {
    std::unique_ptr<StreamHead> head;
    std::unique_ptr<SerialQueue> queue;
    std::unique_ptr<Turnstile> turnstile;
  };

  bool offer_part(Port port, const Position& position, Value value) const;
  MatchStore& store_at(const Position& position);
  std::size_t row_at(const Position& position) const;

  const Layout& layout_;
  MatchStore joins_of_ages_;
  /// By NodeId.
  std::vector<Gates> gates_;
};

}  // namespace tagflow::detail
