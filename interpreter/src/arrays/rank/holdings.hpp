#pragma once

#include <tagflow/graph/sweep_task.hpp>

#include <memory>
#include <optional>

#include "arrays/closures.hpp"
#include "arrays/presence.hpp"
#include "arrays/rank/shelf.hpp"
#include "arrays/system_plan.hpp"

namespace tagflow::detail {

/// The pieces that one rank's instances may fetch. Not thread-safe.
class Holdings {
 public:
  explicit Holdings(const Closures& closures) : closures_(closures) {}

  // Each returns false, and keeps nothing, if nothing can fetch the generation any more.
  bool add(const AgedNode& generation, const ArrayShape& array, Piece piece);
  bool add(const AgedNode& generation, Measure measure);

  /// Null until it has one.
  const Measure* measure_of(const AgedNode& generation) const;

  /// Those of `instances` that lack nothing here.
  Region find_enabled(const SweepPlan& sweep, const Ages& ages, Region instances) const;

  /// The instances must be enabled.
  Supply supply(const FetchPlan& fetch, const Ages& ages, const Box& instances);

  /// Frees those generations that are unread.
  void free(NodeId array, const AgeBox& ages);

 private:
  struct Holding {
    Presence presence;
    Shelf pieces;
    std::optional<Measure> measure;
    std::shared_ptr<WholeGeneration> whole;
  };

  Holding* open(const AgedNode& generation);

  const Closures& closures_;
  AgedMap<Holding> holdings_;
};

}  // namespace tagflow::detail
