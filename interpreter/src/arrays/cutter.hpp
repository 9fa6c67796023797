#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "arrays/tracker/tracker.hpp"
#include "checkpoints/saver.hpp"

namespace tagflow::detail {

/// Makes the snapshots of a system, on rank 0. Not thread-safe.
///
/// A cut is the set of sweeps that are closed at one moment, when no kernel that fires in order is
/// in the middle of a sweep. Only those kernels then wait, until they have been saved. The ranks
/// meanwhile send what the closed sweeps have stored for others.
class Cutter {
 public:
  Cutter(const SystemPlan& plan, const Tracker& tracker, Saver& saver)
      : plan_(plan), tracker_(tracker), saver_(saver) {}

  /// Asks for an instruction that saves the kernels, and holds them back until it has. At a run's
  /// beginning that opens and restores them all, before any can touch what they share.
  void save_kernels(Effects& effects);

  /// A cut is wanted once the system has taken the items before `age`.
  void want(Age age) { wanted_from_ = age; }

  // For each batch of a sweep that fires in order.
  bool holds_back(const AgedNode& sweep) const;
  void begin_batch(const AgedNode& sweep);
  void end_batch() { --batches_; }
  /// Its call has come to nothing, and a later run will make it again.
  void take_back(const AgedNode& sweep) { begun_.erase(sweep); }

  /// Call it after each ruling. It may ask for an instruction that saves the kernels.
  void consider(Age input_age, bool has_ended, Effects& effects);
  /// What that instruction has got; no states if it has failed.
  void add_kernels(std::optional<std::map<NodeId, KernelState>> states, Age output_age);
  void add(const StoreReply& reply);

  std::uint64_t cuts() const noexcept { return cuts_; }
  bool is_saving_kernels() const noexcept { return is_saving_kernels_; }
  bool is_at_rest() const noexcept { return !draft_; }

 private:
  struct Draft {
    Snapshot snapshot;
    ArrayState arrays;
    int missing_replies = 0;
    bool is_last = false;
    bool has_failed = false;
  };

  void cut(Age input_age, Effects& effects);
  void hand_in(Draft draft, Effects& effects);

  const SystemPlan& plan_;
  const Tracker& tracker_;
  Saver& saver_;
  std::optional<Age> wanted_from_;
  /// The sweeps that fire in order, have begun, and are not closed.
  SweepsByAge begun_;
  int batches_ = 0;
  std::uint64_t cuts_ = 0;
  std::optional<Draft> draft_;
  bool is_saving_kernels_ = false;
  bool has_ended_ = false;
  bool has_retired_ = false;
};

}  // namespace tagflow::detail
