#include "arrays/tracker/prospects.hpp"

#include <ranges>

#include "arrays/coverage.hpp"

namespace tagflow::detail {
namespace {

// After so many visits to one node, a search takes all its earlier ages, and then all.
constexpr int most_exact_visits = 4;
constexpr int most_rising_visits = 64;

}  // namespace

std::optional<AgedNode> Prospects::find_blocker(NodeId node, const AgeBox& ages,
                                                const std::optional<AgedNode>& asking) {
  for (const NodeId entered : entered_) {
    trails_[census_.plan.place_of(entered)] = {};
  }
  entered_.clear();
  asking_ = asking;
  has_met_asker_ = false;
  for (unvisited_ = {{node, ages}}; !unvisited_.empty();) {
    const Visit visit = unvisited_.back();
    unvisited_.pop_back();
    const Region fresh = enter(visit);
    for (const Box& box : fresh.boxes()) {
      if (const std::optional<AgedNode> blocker = census_.plan.is_array(visit.node)
                                                      ? visit_array(visit.node, box)
                                                      : visit_sweep(visit.node, box)) {
        return blocker;
      }
    }
  }
  return std::nullopt;
}

PooledVector<Prospects::Visit> Prospects::dead_ends() const {
  PooledVector<Visit> ends;
  if (has_met_asker_) {
    return ends;
  }
  for (const NodeId node : entered_) {
    for (const Box& box : trails_[census_.plan.place_of(node)].ages.boxes()) {
      ends.push_back({node, box});
    }
  }
  return ends;
}

/// Returns the ages that are neither closed nor searched yet.
Region Prospects::enter(const Visit& visit) {
  Trail& trail = trails_[census_.plan.place_of(visit.node)];
  const Region& closed = census_.closures.of(visit.node);
  AgeBox ages = with_earlier_ages(visit);
  Region fresh = Region(ages) - closed;
  if (trail.visits > 0) {
    fresh -= trail.ages;
  }
  if (fresh.empty()) {
    return fresh;
  }
  if (trail.visits++ == 0) {
    entered_.push_back(visit.node);
  }
  if (trail.visits > most_exact_visits) {
    ages[0].begin = 0;
    ages[1].begin = 0;
    const bool takes_all = trail.visits > most_rising_visits;
    fresh = Region(takes_all ? census_.plan.all_ages(visit.node) : ages) - closed - trail.ages;
  }
  trail.ages |= fresh;
  return fresh;
}

/// A source's age waits for its earlier ones, and so does a generation that is not admitted yet.
AgeBox Prospects::with_earlier_ages(const Visit& visit) const {
  const SystemPlan& plan = census_.plan;
  AgeBox ages = visit.ages;
  const bool waits =
      plan.is_array(visit.node)
          ? census_.lines.judge({visit.node, first_ages(ages)}) == Admission::undecided
          : plan.sweep(visit.node).counted_level.has_value();
  if (waits) {
    ages[census_.lines.level_of(visit.node)].begin = 0;
  }
  return ages;
}

std::optional<AgedNode> Prospects::visit_array(NodeId array, const AgeBox& ages) {
  for (const auto& [key, generation] : entries_in(census_.generations, array, ages)) {
    if (generation.is_founded && !generation.is_admitted) {
      return key;
    }
  }
  for (const StorePlan* store : census_.plan.array(array).writers) {
    const AgeBox writers = naming(*census_.plan.sweep(store->sweep).shape, *store->access, ages);
    if (!is_empty(writers)) {
      unvisited_.push_back({store->sweep, writers});
    }
  }
  return std::nullopt;
}

std::optional<AgedNode> Prospects::visit_sweep(NodeId sweep, const AgeBox& ages) {
  // The newest is likely to be the last to end, which saves asking again and again.
  for (const auto& [key, record] : entries_in(census_.sweeps, sweep, ages) | std::views::reverse) {
    if (key == asking_) {
      has_met_asker_ = true;
    } else if (record.has_failed || has_work(record)) {
      return key;
    }
  }
  for (const FetchPlan& fetch : census_.plan.sweep(sweep).fetches) {
    const AgeBox fetched = named_in(*fetch.access, ages);
    if (const std::optional<AgedNode> unmeasured = find_unmeasured(fetch, fetched)) {
      return unmeasured;
    }
    if (!is_empty(fetched)) {
      unvisited_.push_back({fetch.array, fetched});
    }
  }
  return std::nullopt;
}

std::optional<AgedNode> Prospects::find_unmeasured(const FetchPlan& fetch,
                                                   const AgeBox& ages) const {
  const bool is_set = fetch.access->array->is_set;
  if (!is_set && !fetch.needs_extents && !fetch.reads_holes && !fetch.reads_voids) {
    return std::nullopt;
  }
  for (const auto& [key, generation] : entries_in(census_.generations, fetch.array, ages)) {
    if (is_visible(generation) && !generation.is_measured &&
        (is_set || waits_for_measure(fetch, generation.contents.presence))) {
      return key;
    }
  }
  return std::nullopt;
}

}  // namespace tagflow::detail
