#pragma once

#include <optional>
#include <vector>

#include "arrays/tracker/census.hpp"

namespace tagflow::detail {

/// Finds out whether anything can still happen to a node at some ages.
///
/// It searches backwards, from sweeps to what they fetch and from generations to what stores to
/// them, for a blocker: a sweep with work, or a generation that readers will see more of once it is
/// admitted or measured. With none, nothing can happen anywhere that it has been.
///
/// It errs on one side only. Any one fetch is taken to be enough to set a sweep off, and ages that
/// a cycle leads through one by one are soon taken all at once.
class Prospects {
 public:
  explicit Prospects(const Census& census) : census_(census), trails_(census.plan.size()) {}

  /// The sweep that is `asking` does not count as a blocker.
  std::optional<AgedNode> find_blocker(NodeId node, const AgeBox& ages,
                                       const std::optional<AgedNode>& asking = std::nullopt);

  struct Visit {
    NodeId node = 0;
    AgeBox ages{};
  };

  /// After a search that has found none: what it has shown to be closed.
  PooledVector<Visit> dead_ends() const;

 private:
  struct Trail {
    Region ages;
    int visits = 0;
  };

  Region enter(const Visit& visit);
  AgeBox with_earlier_ages(const Visit& visit) const;
  std::optional<AgedNode> visit_array(NodeId array, const AgeBox& ages);
  std::optional<AgedNode> visit_sweep(NodeId sweep, const AgeBox& ages);
  std::optional<AgedNode> find_unmeasured(const FetchPlan& fetch, const AgeBox& ages) const;

  const Census& census_;
  /// By node.
  std::vector<Trail> trails_;
  std::vector<NodeId> entered_;
  std::vector<Visit> unvisited_;
  std::optional<AgedNode> asking_;
  bool has_met_asker_ = false;
};

}  // namespace tagflow::detail
