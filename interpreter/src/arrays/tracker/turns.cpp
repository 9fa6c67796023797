#include "arrays/tracker/turns.hpp"

#include <algorithm>

namespace tagflow::detail {
namespace {

/// The ages of a kernel on one level whose turns lie in `turns`.
Interval ages_with_turns(const SweepPlan& sweep, std::size_t level, Interval turns) {
  if (sweep.shape->is_aged[level]) {
    return overlap(turns, {0, forever});
  }
  const bool has_turn = turns.begin <= sweep.turn[level] && sweep.turn[level] < turns.end;
  return {0, has_turn ? 1 : 0};
}

}  // namespace

std::array<AgeBox, age_levels> turns_before(const SystemPlan& plan, const AgedNode& sweep,
                                            NodeId other) {
  const SweepPlan& own = plan.sweep(sweep.node);
  const SweepPlan& others = plan.sweep(other);
  const std::int64_t outer = own.shape->is_aged[0] ? sweep.ages[0] : own.turn[0];
  const std::int64_t inner = own.shape->is_aged[1] ? sweep.ages[1] : own.turn[1];
  const std::int64_t wins_tie = others.shape->number < own.shape->number ? 1 : 0;
  return {AgeBox{ages_with_turns(others, 0, {0, outer}), plan.all_ages(other)[1]},
          AgeBox{ages_with_turns(others, 0, {outer, outer + 1}),
                 ages_with_turns(others, 1, {0, inner + wins_tie})}};
}

}  // namespace tagflow::detail
