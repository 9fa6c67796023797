#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "checkpoints/checkpoint_store.hpp"
#include "dataflow/layout.hpp"
#include "protocol/messages.hpp"

namespace tagflow::detail {

/// Rank 0's part in making a run's checkpoints: now and then a round of requests, and a last one at
/// its end. Not thread-safe.
class Checkpointer {
 public:
  explicit Checkpointer(const Layout& layout);

  void tick(Clock::time_point now, std::vector<Letter>& replies);
  /// Unless the run `is_stopping`, a node that has ended has done so for good.
  void on(const Saved& saved, bool is_stopping, std::vector<Letter>& replies);

  /// Takes those that a rank's nodes have made at their ends.
  void add_last(const Snapshots& snapshots);

  // One of these ends the run. Each waits until all is stored.
  void complete();
  void suspend();
  void abandon() { store_.wait(); }

  std::optional<std::string> failure() const { return store_.failure(); }

 private:
  void ask_parties_that_are_due(std::vector<Letter>& replies);
  SavedRun select();

  const Layout& layout_;
  const Roster& roster_;
  Clock::duration period_;
  CheckpointStore& store_;
  std::optional<Clock::time_point> next_round_;

  Snapshots kept_;
  Snapshots round_;
  Snapshots last_;
  std::set<NodeId> ended_;

  // For the round that is under way.
  std::set<NodeId> unanswered_;
  std::set<std::size_t> unasked_;
  bool is_any_node_at_work_ = false;
};

}  // namespace tagflow::detail
