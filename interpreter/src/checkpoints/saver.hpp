#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "dataflow/firing/lifecycle.hpp"
#include "spin_lock.hpp"

namespace tagflow::detail {

/// Makes the snapshots of this rank's serial nodes, between their items. No stream waits for that
/// but for the time that a node takes to save itself. Thread-safe.
class Saver {
 public:
  /// Where a node stands.
  struct Boundary {
    NodeId node = 0;
    Age input_age = 0;
    Age output_age = 0;
    /// Those of its next item. Only lagging ones count.
    Inputs inputs{};
  };

  Saver(const CallSetting& setting, Lifecycle& lifecycle);

  void on(const SaveRequest& request, Effects& effects);

  /// For a node that keeps its stream. Returns how many of the items it may fire now.
  std::size_t before_firing(Instruction& instruction, FiringHost& host, Effects& effects);
  /// For a head that is about to begin on `boundary.inputs`.
  void before_turn(const Boundary& boundary, FiringHost& host, Effects& effects);
  void before_finish(const Boundary& boundary, FiringHost& host, Effects& effects);

  // For a system, which makes its own snapshots, and for a head that ends in the middle of an item.
  void answer(NodeId node, std::optional<Snapshot> snapshot, Effects& effects);
  void retire(NodeId node, std::optional<Snapshot> snapshot, Effects& effects);

  /// Complete once every reader has finished.
  Snapshots last_snapshots() const;

 private:
  struct Record {
    bool is_asked = false;
    /// The input age at which it is to be saved.
    std::optional<Age> due;
    /// It may have begun on the ages before this.
    Age claimed = 0;
    bool has_ended = false;
    std::optional<Snapshot> last;
  };

  Boundary with_arrivals(Boundary boundary) const;
  bool take_due(NodeId node, Age age);
  void arm_followers(const Boundary& boundary);
  void put_back_lagging(NodeId node, Inputs inputs) const;
  std::optional<Snapshot> make_snapshot(const Boundary& boundary, FiringHost& host,
                                        Effects& effects);
  std::optional<Buffer> save_lagging(const Boundary& boundary, Effects& effects) const;

  const CallSetting& setting_;
  const Layout& layout_;
  const Roster& roster_;
  Lifecycle& lifecycle_;
  /// The ages that each head has taken, if it takes them as they arrive. Only the holder of its
  /// turn touches them.
  std::map<NodeId, Region> arrivals_;

  mutable SpinLock mutex_;
  std::map<NodeId, Record> records_;
};

}  // namespace tagflow::detail
