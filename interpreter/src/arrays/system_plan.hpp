#pragma once

#include <tagflow/graph/placement.hpp>
#include <tagflow/graph/region.hpp>

#include <optional>
#include <ranges>
#include <vector>

#include "arrays/aged_node.hpp"
#include "dataflow/layout.hpp"

namespace tagflow::detail {

struct FetchPlan {
  const Access* access = nullptr;
  NodeId array = 0;
  NodeId sweep = 0;
  bool is_lead = false;
  /// It has an edge rule in a dimension that grows.
  bool needs_extents = false;
  /// Once the generation is sealed, what its slices lack reads as zeros: any hole if they grow, and
  /// else the voids that the writers' edge rules have left.
  bool reads_holes = false;
  bool reads_voids = false;
  /// It pads the generation that its own sweep stores, so an instance that reads only padding must
  /// go first, before there is such a generation.
  bool starts_from_padding = false;
  /// It takes the elements of a set that it feeds, which ends after an empty age.
  bool may_run_dry = false;
};

struct StorePlan {
  const Access* access = nullptr;
  NodeId array = 0;
  NodeId sweep = 0;
  /// If its sweep stores nothing, there is still a generation, which is empty.
  bool founds = false;
  /// Even if the sweep has no instance. That is left to stores that cannot go on doing so for ever.
  bool founds_without_instances = false;
};

struct SweepPlan {
  const SweepShape* shape = nullptr;
  std::optional<std::size_t> counted_level{};
  bool takes_turns = false;
  Box domain{};
  std::vector<FetchPlan> fetches{};
  std::vector<StorePlan> stores{};
  /// On the levels where it has no ages: when its turn comes among kernels that do.
  Ages turn{};
};

struct ArrayPlan {
  const ArrayShape* shape = nullptr;
  std::vector<const FetchPlan*> readers{};
  std::vector<const StorePlan*> writers{};
  /// Edge rules may leave some of its positions unwritten.
  bool is_trimmed = false;
};

/// What does not change about a system during a run.
class SystemPlan {
 public:
  SystemPlan(const Layout& layout, const SystemLinks& links);
  SystemPlan(const SystemPlan&) = delete;
  SystemPlan& operator=(const SystemPlan&) = delete;

  const Layout& layout() const noexcept { return layout_; }
  const SystemLinks& links() const noexcept { return links_; }

  std::size_t size() const noexcept { return links_.end - links_.first; }
  /// Below `size`.
  std::size_t place_of(NodeId node) const noexcept { return node - links_.first; }
  bool is_array(NodeId node) const noexcept { return node < first_sweep_; }
  std::ranges::iota_view<NodeId, NodeId> sweeps() const noexcept {
    return std::views::iota(first_sweep_, links_.end);
  }

  const ArrayPlan& array(NodeId node) const { return arrays_[node - links_.first]; }
  const SweepPlan& sweep(NodeId node) const { return sweeps_[node - first_sweep_]; }
  /// All the ages that `node` may have.
  AgeBox all_ages(NodeId node) const;

  /// Those that share one order.
  const std::vector<NodeId>& sinks() const noexcept { return sinks_; }
  /// No sweep depends on outer ages that lie further before its own, unless they are fixed ones up
  /// to `latest_fixed_age`.
  std::int64_t longest_reach() const noexcept { return longest_reach_; }
  std::int64_t latest_fixed_age() const noexcept { return latest_fixed_age_; }

 private:
  SweepPlan plan_sweep(NodeId node) const;
  void link_sweep(NodeId node);
  void note_cycles(NodeId node);
  bool propagate_trims();
  std::int64_t latest_age_in(const FetchPlan& fetch, std::size_t level) const;
  bool propagate_turns();

  const Layout& layout_;
  const SystemLinks& links_;
  NodeId first_sweep_;
  std::vector<ArrayPlan> arrays_;
  std::vector<SweepPlan> sweeps_;
  std::vector<NodeId> sinks_;
  std::int64_t longest_reach_ = 0;
  std::int64_t latest_fixed_age_ = 0;
};

inline AgedNode generation_of(const FetchPlan& fetch, const Ages& sweep) {
  return {fetch.array, generation_of(*fetch.access, sweep)};
}

inline AgedNode generation_of(const StorePlan& store, const Ages& sweep) {
  return {store.array, generation_of(*store.access, sweep)};
}

}  // namespace tagflow::detail
