#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "arrays/closures.hpp"
#include "arrays/rank/batch_pace.hpp"
#include "arrays/rank/holdings.hpp"
#include "arrays/shares.hpp"
#include "protocol/array_messages.hpp"

namespace tagflow::detail {

/// The instances that one rank can fire. They are cut into batches only when a worker comes for
/// one, so that all that has become fireable meanwhile goes together. Not thread-safe.
class Backlog {
 public:
  /// Whatever else a sweep may have to wait for.
  using Gate = std::function<bool(const AgedNode&)>;

  struct Batch {
    AgedNode sweep;
    Box instances;
  };

  Backlog(const SystemPlan& plan, const Shares& shares, const Closures& closures,
          const Holdings& holdings, Gate is_open);

  /// This rank holds more of it.
  void note_arrival(const AgedNode& generation);
  void on(const Permit& permit);
  void on(const Closed& closed);
  void on(const Bounds& bounds);

  /// The most urgent, unless `only_if_quick` and it is not.
  std::optional<Batch> take(bool only_if_quick);
  void finish(const Batch& batch, Clock::duration taken, bool has_failed);

  struct Outlook {
    /// Counted no further than this rank's workers.
    int batches = 0;
    Age age = 0;
  };

  Outlook outlook();
  bool has_more_of(const AgedNode& sweep);

 private:
  struct Work {
    Region fireable;
    Region taken;
    Region permitted;
    /// It is fired in order, and a batch is under way or has failed.
    bool is_held = false;
  };

  void refresh();
  bool may_fire(const AgedNode& sweep, const Work& work) const;
  std::optional<AgedNode> most_urgent() const;
  Coordinate batch_size(const AgedNode& sweep, Coordinate waiting) const;

  const SystemPlan& plan_;
  const Shares& shares_;
  const Closures& closures_;
  const Holdings& holdings_;
  Gate is_open_;
  int workers_;
  AgedMap<Work> work_;
  SweepsByAge stale_;
  /// Those with fireable instances.
  SweepsByAge ready_;
  /// By node.
  std::vector<BatchPace> paces_;
  std::int64_t outer_bound_ = 0;
  /// By outer age.
  std::map<std::int64_t, std::int64_t> inner_bounds_;
};

}  // namespace tagflow::detail
