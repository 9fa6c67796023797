#include "checkpoints/selection.hpp"

#include <algorithm>
#include <vector>

namespace tagflow::detail {
namespace {

/// Starts with every party at the newest tier, and moves those down that do not fit.
class Selector {
 public:
  Selector(const Roster& roster, std::span<const Snapshots* const> tiers)
      : roster_(roster), tiers_(tiers), levels_(roster.parties().size(), tiers.size() - 1) {}

  Snapshots run() && {
    for (bool has_moved = true; has_moved;) {
      has_moved = false;
      for (const auto& [node, entry] : roster_.entries()) {
        has_moved = move_misfit_down(node, entry) || has_moved;
      }
    }
    Snapshots selection;
    for (const auto& [node, entry] : roster_.entries()) {
      if (const Snapshot* snapshot = chosen(node)) {
        selection.emplace(node, *snapshot);
      } else if (entry.producers.empty()) {
        keep_identity(node, selection);
      }
    }
    return selection;
  }

 private:
  std::size_t& level_of(NodeId node) { return levels_[roster_.entries().at(node).party]; }

  const Snapshot* chosen(NodeId node) {
    const Snapshots& tier = *tiers_[level_of(node)];
    return tier.contains(node) ? &tier.at(node) : nullptr;
  }

  Age age_of(NodeId node, Age Snapshot::* age) {
    const Snapshot* snapshot = chosen(node);
    return snapshot != nullptr ? snapshot->*age : 0;
  }

  bool move_down(NodeId node) {
    if (level_of(node) == 0) {
      return false;
    }
    --level_of(node);
    return true;
  }

  bool move_misfit_down(NodeId node, const Roster::Entry& entry) {
    const auto is_out_of_step = [&](NodeId follower) {
      return age_of(follower, &Snapshot::input_age) != age_of(node, &Snapshot::output_age);
    };
    if ((chosen(node) == nullptr || std::ranges::any_of(entry.followers, is_out_of_step)) &&
        move_down(node)) {
      return true;
    }
    if (const Snapshot* snapshot = chosen(node); snapshot != nullptr && snapshot->has_ended) {
      return false;
    }
    return std::ranges::any_of(entry.producers, [&](NodeId producer) {
      return age_of(producer, &Snapshot::output_age) > age_of(node, &Snapshot::input_age) &&
             move_down(producer);
    });
  }

  /// A source that goes back to its beginning must still read the same input.
  void keep_identity(NodeId source, Snapshots& selection) const {
    for (const Snapshots* tier : tiers_) {
      if (tier->contains(source) && !tier->at(source).arrays) {
        selection[source].kernels[source].identity = tier->at(source).kernels.at(source).identity;
      }
    }
  }

  const Roster& roster_;
  std::span<const Snapshots* const> tiers_;
  /// By party.
  std::vector<std::size_t> levels_;
};

}  // namespace

Snapshots select_snapshots(const Roster& roster, std::span<const Snapshots* const> tiers) {
  return Selector(roster, tiers).run();
}

}  // namespace tagflow::detail
