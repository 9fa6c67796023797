#pragma once

#include <tagflow/graph/region.hpp>

#include <algorithm>
#include <vector>

#include "arrays/system_plan.hpp"

namespace tagflow::detail {

/// For each node, the ages at which nothing more will happen: no instance of a sweep will fire, and
/// nothing will be stored to a generation. Not thread-safe.
class Closures {
 public:
  explicit Closures(const SystemPlan& plan) : plan_(plan), closed_(plan.size()) {}

  const Region& of(NodeId node) const { return closed_[plan_.place_of(node)]; }
  bool has(const AgedNode& key) const { return of(key.node).contains(box_of_ages(key.ages)); }
  void add(NodeId node, const AgeBox& ages) { closed_[plan_.place_of(node)] |= Region(ages); }

  /// The sweeps in which `fetch` reads `generation`.
  AgeBox readers_of(const FetchPlan& fetch, const AgedNode& generation) const {
    return naming(*plan_.sweep(fetch.sweep).shape, *fetch.access, box_of_ages(generation.ages));
  }

  /// Whether nothing can fetch it any more.
  bool is_unread(const AgedNode& generation) const {
    return std::ranges::all_of(plan_.array(generation.node).readers, [&](const FetchPlan* fetch) {
      const AgeBox readers = readers_of(*fetch, generation);
      return is_empty(readers) || of(fetch->sweep).contains(readers);
    });
  }

 private:
  const SystemPlan& plan_;
  std::vector<Region> closed_;
};

}  // namespace tagflow::detail
