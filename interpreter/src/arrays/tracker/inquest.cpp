#include "arrays/tracker/inquest.hpp"

#include <tagflow/graph/reach.hpp>

#include <algorithm>

#include "arrays/coverage.hpp"
#include "arrays/tracker/faults.hpp"

namespace tagflow::detail {
namespace {

/// Tells whether a generation is missing only because ages begin at 0 and end at a last one.
class AgeExcuses {
 public:
  explicit AgeExcuses(const Census& census) : census_(census), is_entered_(census.plan.size()) {}

  bool excuse_generation(const AgedNode& generation) {
    if (std::ranges::min(generation.ages) < 0 ||
        census_.lines.judge(generation) == Admission::past_last) {
      return true;
    }
    // What is past its last age stays so, and one round of a cycle meets all that could be.
    const std::size_t place = census_.plan.place_of(generation.node);
    const auto [known, is_new] = known_.try_emplace(generation, false);
    if (is_new && !is_entered_[place]) {
      is_entered_[place] = true;
      known->second = excuse_writers(generation);
      is_entered_[place] = false;
    }
    return known->second;
  }

 private:
  bool excuse_writers(const AgedNode& generation) {
    bool has_writer = false;
    for (const StorePlan* store : census_.plan.array(generation.node).writers) {
      const AgeBox writers = naming(*census_.plan.sweep(store->sweep).shape, *store->access,
                                    box_of_ages(generation.ages));
      if (!is_empty(writers) && !excuse_sweep({store->sweep, first_ages(writers)})) {
        return false;
      }
      has_writer = has_writer || !is_empty(writers);
    }
    return has_writer;
  }

  bool excuse_sweep(const AgedNode& sweep) {
    return census_.lines.judge(sweep) == Admission::past_last ||
           std::ranges::any_of(census_.plan.sweep(sweep.node).fetches, [&](const FetchPlan& fetch) {
             return fetch.may_run_dry || excuse_generation(generation_of(fetch, sweep.ages));
           });
  }

  const Census& census_;
  std::vector<bool> is_entered_;
  AgedMap<bool> known_;
};

/// The positions that `fetch` finds empty for a reason: they are voids, or lie past a row's end.
Region voids_for(const Access& fetch, const GenerationRecord& generation) {
  const Presence& presence = generation.contents.presence;
  const Region voids = generation.contents.voids | presence.claimed();
  return generation.is_founded ? voids - slices_begun(fetch, presence) : voids;
}

Failure describe_wait(const Census& census, const AgedNode& sweep, const Point& instance) {
  const std::vector<FetchPlan>& fetches = census.plan.sweep(sweep.node).fetches;
  for (const FetchPlan& fetch : fetches) {
    const GenerationRecord* generation = find_visible(census, generation_of(fetch, sweep.ages));
    if (generation == nullptr) {
      return unmet_fetch(census.plan, fetch, sweep.ages, instance, std::nullopt);
    }
    const Measure& all = generation->contents;
    const Region lacking =
        missing_for(fetch, all.presence, &all) &
        reach_of(*fetch.access, box_at(instance), extents_for(*fetch.access, &all));
    if (!lacking.empty()) {
      return unmet_fetch(census.plan, fetch, sweep.ages, instance,
                         first_point(lacking.boxes().front()));
    }
  }
  return unmet_fetch(census.plan, fetches.front(), sweep.ages, instance, std::nullopt);
}

bool is_excused_by_ages(const Census& census, const AgedNode& sweep) {
  return std::ranges::any_of(census.plan.sweep(sweep.node).fetches, [&](const FetchPlan& fetch) {
    const AgedNode generation = generation_of(fetch, sweep.ages);
    return find_visible(census, generation) == nullptr &&
           AgeExcuses(census).excuse_generation(generation);
  });
}

}  // namespace

Inquest hold_inquest(const Census& census, const AgedNode& sweep, const SweepRecord& record) {
  const SweepPlan& plan = census.plan.sweep(sweep.node);
  Box numbers;
  std::copy_n(all_instances.begin(), plan.shape->indices, numbers.begin());
  if (record.is_complete) {
    return {.trimmed = Region(numbers) - record.done};
  }
  if (is_excused_by_ages(census, sweep)) {
    return {};
  }
  Region expected(plan.domain);
  Region begun;
  for (const FetchPlan& fetch : plan.fetches) {
    const Access& access = *fetch.access;
    const GenerationRecord* generation =
        find_in(census.generations, generation_of(fetch, sweep.ages));
    if (generation == nullptr) {
      continue;
    }
    const Presence& presence = generation->contents.presence;
    const Point extents = extents_for(access, presence);
    expected &= Region(allowed_by(access, extents, plan.domain));
    expected -= users_of(access, voids_for(access, *generation), plan.domain, extents);
    if (fetch.is_lead && is_visible(*generation)) {
      const bool is_whole = access.subscripts.empty();
      begun |= is_whole ? Region(plan.domain)
                        : users_of(access, presence.at_depth(access.subscripts.size()), plan.domain,
                                   extents);
    }
  }
  Inquest inquest{.trimmed = Region(numbers) - expected};
  if (const Region stalled = (expected & begun) - record.done; !stalled.empty()) {
    inquest.stall = describe_wait(census, sweep, first_point(stalled.boxes().front()));
  }
  return inquest;
}

}  // namespace tagflow::detail
