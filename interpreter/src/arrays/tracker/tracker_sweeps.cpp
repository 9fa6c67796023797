// The life of a sweep in the Tracker: it is matched, has its turn, fires, and retires.

#include <tagflow/graph/reach.hpp>

#include <algorithm>

#include "arrays/coverage.hpp"
#include "arrays/tracker/inquest.hpp"
#include "arrays/tracker/tracker.hpp"
#include "arrays/tracker/turns.hpp"

namespace tagflow::detail {

void Tracker::take(const Account& account) {
  SweepRecord* sweep = has_ended_ ? nullptr : open_sweep(account.sweep);
  if (sweep == nullptr) {
    return;
  }
  const SweepPlan& plan = plan_.sweep(account.sweep.node);
  sweep->done |= Region(account.instances);
  sweep->bytes += account.bytes;
  sweep->is_last = sweep->is_last || account.is_last;
  sweep->has_failed = sweep->has_failed || account.has_failed;
  bool has_stored = false;
  for (std::size_t store = 0; store < account.stores.size(); ++store) {
    const Stored& stored = account.stores[store];
    sweep->marks[store] |= stored.marks;
    if (stored.marks.ordinary || stored.marks.final) {
      has_stored = true;
      absorb(plan.stores[store], account.sweep.ages, stored);
    } else if (plan.stores[store].founds && !account.is_last) {
      found(generation_of(plan.stores[store], account.sweep.ages));
    }
  }
  if (has_stored || !account.is_last) {
    ages_fired_ = std::max(ages_fired_, account.sweep.ages[0] + 1);
  }
  // The rank has stopped at the failure, and that news may still be on its way.
  if (account.has_failed) {
    stop_at(static_cast<Age>(account.sweep.ages[0]) + 1);
  }
}

/// Marks it as stale. Null if it is closed.
SweepRecord* Tracker::open_sweep(const AgedNode& key) {
  SweepRecord* sweep = find_in(census_.sweeps, key);
  if (sweep == nullptr) {
    if (census_.closures.has(key)) {
      return nullptr;
    }
    sweep = &census_.sweeps[key];
    sweep->marks.resize(plan_.sweep(key.node).stores.size());
  }
  stale_.insert(key);
  return sweep;
}

void Tracker::match(const AgedNode& key) {
  SweepRecord* sweep = find_in(census_.sweeps, key);
  if (sweep == nullptr) {
    return;
  }
  const SweepPlan& plan = plan_.sweep(key.node);
  if (!sweep->is_complete && find_enabled(key, *sweep)) {
    for (const StorePlan& store : plan.stores) {
      if (store.founds_without_instances) {
        found(generation_of(store, key.ages));
      }
    }
  }
  sweep->awaited.reset();
  const bool is_working = has_work(*sweep);
  const bool has_turn = !plan.takes_turns || sweep->permitted != sweep->done;
  const bool has_given_up = sweep->has_failed && plan.shape->ordering != Ordering::none;
  pace_.set_busy(key, is_working && has_turn && !has_given_up);
  if (!is_working || !has_turn) {
    ask_about(key);
  }
  if (!is_working && !sweep->has_failed) {
    wake(key);
  }
}

/// Returns whether there is a generation for each of its fetches.
bool Tracker::find_enabled(const AgedNode& key, SweepRecord& sweep) const {
  const SweepPlan& plan = plan_.sweep(key.node);
  Box domain = plan.domain;
  Region enabled(domain);
  for (const FetchPlan& fetch : plan.fetches) {
    const GenerationRecord* generation = find_visible(census_, generation_of(fetch, key.ages));
    if (generation == nullptr && fetch.starts_from_padding) {
      enabled &= met_by(fetch, Presence(), nullptr, domain);
      continue;
    }
    if (generation == nullptr) {
      return false;
    }
    const Measure* measure = measure_of(*generation);
    domain = allowed_by(*fetch.access, extents_for(*fetch.access, measure), domain);
    enabled &= met_by(fetch, generation->contents.presence, measure, domain);
  }
  sweep.is_complete = is_empty(domain) || enabled.contains(domain);
  sweep.enabled = std::move(enabled);
  return true;
}

void Tracker::review_sweep(const AgedNode& key, SweepRecord& sweep) {
  if (sweep.awaited || sweep.has_failed) {
    return;
  }
  std::optional<AgedNode> blocker;
  if (has_work(sweep)) {
    if (!plan_.sweep(key.node).takes_turns || sweep.permitted != sweep.done) {
      return;
    }
    blocker = find_turn_blocker(key, sweep);
    if (!blocker && stale_.empty()) {
      permit(key, sweep);
    }
  } else if (sweep.is_complete) {
    close({{key.node, box_of_ages(key.ages)}});
  } else {
    blocker = try_to_close(key.node, box_of_ages(key.ages));
  }
  if (blocker) {
    file(key, *blocker);
  }
}

/// Its instances fire in index order, so it waits until it has all that it will get.
std::optional<AgedNode> Tracker::find_turn_blocker(const AgedNode& key, const SweepRecord& sweep) {
  const Ordering ordering = plan_.sweep(key.node).shape->ordering;
  if (ordering == Ordering::none) {
    return std::nullopt;
  }
  for (const NodeId other :
       ordering == Ordering::shared ? std::span(plan_.sinks()) : std::span(&key.node, 1)) {
    for (const AgeBox& earlier : turns_before(plan_, key, other)) {
      if (const std::optional<AgedNode> blocker = try_to_close(other, earlier, key)) {
        return blocker;
      }
      if (!stale_.empty()) {
        ask_about(key);
        return std::nullopt;
      }
    }
  }
  return sweep.is_complete ? std::nullopt
                           : prospects_.find_blocker(key.node, box_of_ages(key.ages), key);
}

void Tracker::permit(const AgedNode& key, SweepRecord& sweep) {
  sweep.awaited.reset();
  sweep.permitted = sweep.enabled;
  pace_.set_busy(key, true);
  ruling_.decrees.permits.push_back({key, sweep.permitted});
}

void Tracker::retire(const AgedNode& key) {
  const auto retired = census_.sweeps.extract(key);
  if (!retired) {
    return;
  }
  const SweepRecord& sweep = retired.mapped();
  const SweepPlan& plan = plan_.sweep(key.node);
  if (!sweep.is_complete) {
    for (const FetchPlan& fetch : plan.fetches) {
      retire_writers(generation_of(fetch, key.ages));
    }
  }
  pace_.note_bytes(key.node, sweep.bytes);
  const auto is_trimmed = [this](const StorePlan& store) {
    return plan_.array(store.array).is_trimmed;
  };
  if (!sweep.is_complete || std::ranges::any_of(plan.stores, is_trimmed)) {
    Inquest inquest = hold_inquest(census_, key, sweep);
    leave_voids(key, inquest.trimmed);
    if (inquest.stall) {
      fail(std::move(*inquest.stall));
    }
  }
  if (plan.counted_level) {
    count_on(key, sweep);
  }
}

/// Those that are closed together with a reader must leave their voids before its inquest.
void Tracker::retire_writers(const AgedNode& generation) {
  for (const StorePlan* store : plan_.array(generation.node).writers) {
    const AgeBox writers =
        naming(*plan_.sweep(store->sweep).shape, *store->access, box_of_ages(generation.ages));
    for (const AgedNode& writer : keys_in(census_.sweeps, store->sweep, writers)) {
      if (census_.closures.has(writer)) {
        retire(writer);
      }
    }
  }
}

void Tracker::leave_voids(const AgedNode& key, const Region& trimmed) {
  for (const StorePlan& store : plan_.sweep(key.node).stores) {
    const ArrayShape& array = *store.access->array;
    if (!plan_.array(store.array).is_trimmed || array.is_set || trimmed.empty()) {
      continue;
    }
    if (GenerationRecord* generation = open_generation(generation_of(store, key.ages))) {
      for (const Box& instances : trimmed.boxes()) {
        generation->contents.voids |= reach_of(*store.access, instances, array.extents);
      }
    }
  }
}

/// Opens a source's next age, or closes all its later ones.
void Tracker::count_on(const AgedNode& key, const SweepRecord& sweep) {
  const std::size_t level = census_.lines.level_of(key.node);
  AgedNode next = key;
  ++next.ages[level];
  const bool has_run_out = ends_source(key, sweep);
  const bool is_stopped = level == 0 && is_winding_down() && !is_checkpointed();
  if (!has_run_out && !is_stopped) {
    open_sweep(next);
    return;
  }
  ruling_.is_cancelled = ruling_.is_cancelled || is_stopped;
  const auto is_made = [](Marks marks) { return marks.ordinary || marks.final; };
  AgedNode last = key;
  last.ages[level] -= std::ranges::any_of(sweep.marks, is_made) ? 0 : 1;
  census_.lines.admit(last, true);
  AgeBox later = box_of_ages(next.ages);
  later[level].end = forever;
  census_.closures.add(key.node, later);
  ruling_.decrees.closed.push_back({key.node, later});
  forget_inputs(key.node, later);
}

bool Tracker::ends_source(const AgedNode& key, const SweepRecord& sweep) const {
  const std::vector<StorePlan>& stores = plan_.sweep(key.node).stores;
  bool is_all_discarded = !stores.empty();
  for (std::size_t store = 0; store < stores.size(); ++store) {
    const Marks marks = sweep.marks[store];
    if (marks.final && (!marks.ordinary || stores[store].access->array->ending != Ending::all)) {
      return true;
    }
    const Admission admission = census_.lines.judge(generation_of(stores[store], key.ages));
    const bool follows =
        census_.lines.level_of(stores[store].array) == census_.lines.level_of(key.node);
    is_all_discarded = is_all_discarded && follows && admission == Admission::past_last;
  }
  return sweep.is_last || sweep.done.empty() || is_all_discarded;
}

}  // namespace tagflow::detail
