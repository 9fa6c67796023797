#pragma once

#include <memory>
#include <span>
#include <vector>

#include "dataflow/effects.hpp"
#include "dataflow/heads/stream_head.hpp"
#include "dataflow/layout.hpp"
#include "dataflow/matching/match_store.hpp"
#include "dataflow/matching/serial_queue.hpp"
#include "dataflow/matching/turnstile.hpp"

namespace tagflow::detail {

/// Takes the items of a stream that a system of arrays reads.
class Intake {
 public:
  Intake(const Intake&) = delete;
  Intake& operator=(const Intake&) = delete;

  virtual void offer(Batch&& items, Effects& effects) = 0;
  virtual void offer_end(Age ages, Effects& effects) = 0;

 protected:
  Intake() = default;
  ~Intake() = default;
};

/// Applies each node kind's firing rule to the tokens that reach this rank, and adds whatever
/// becomes fireable to `effects`. Thread-safe.
class Matcher {
 public:
  Matcher(const Layout& layout, const TimeSource& now, const Timings& timings, TrafficLog* log,
          Deadlines* deadlines);

  /// Before the run begins.
  void connect(NodeId inlet, Intake& intake) { gates_[inlet].intake = &intake; }

  /// The port's node must have a kernel.
  void offer(Port port, Batch&& batch, Effects& effects);
  void offer(const EndToken& end, Effects& effects);

  /// Passes on an instruction that lacks no input, as soon as its node is free.
  void make_fireable(Instruction&& instruction, Effects& effects);

  /// Says that a step of `node` is done, which lets a serial or exclusive node take its next.
  void release(NodeId node, Effects& effects);

  /// Null unless `node` starts a stream on this rank.
  StreamHead* head(NodeId node) const { return gates_[node].head.get(); }

  /// Those of the concurrent nodes that are exclusive or offload.
  std::span<Turnstile* const> turnstiles() const noexcept { return turnstiles_; }
  bool has_queued_turns() const;

  /// What the serial nodes here are waiting for.
  std::vector<Wait> waits() const;

 private:
  /// What a node's instructions must pass. Most nodes have none of these.
  struct Gates {
    std::unique_ptr<StreamHead> head;
    std::unique_ptr<SerialQueue> queue;
    std::unique_ptr<Turnstile> turnstile;
    Intake* intake = nullptr;
  };

  void offer_parts(Port port, Batch&& batch, Effects& effects);
  void offer_to_system(Port port, Batch&& batch, Effects& effects);
  void offer_to_join(Port port, Batch&& batch, Effects& effects);

  const Layout& layout_;
  Deadlines* deadlines_;
  MatchStore joins_of_ages_;
  /// By NodeId.
  std::vector<Gates> gates_;
  std::vector<Turnstile*> turnstiles_;
};

}  // namespace tagflow::detail
