// The life of a generation in the Tracker: it is founded, admitted, sealed and forgotten.

#include <algorithm>
#include <utility>

#include "arrays/coverage.hpp"
#include "arrays/tracker/faults.hpp"
#include "arrays/tracker/tracker.hpp"

namespace tagflow::detail {

/// Null if there can be no such generation.
GenerationRecord* Tracker::open_generation(const AgedNode& key) {
  if (GenerationRecord* generation = find_in(census_.generations, key)) {
    return generation;
  }
  if (std::ranges::min(key.ages) < 0 || census_.lines.judge(key) == Admission::past_last) {
    return nullptr;
  }
  ask_about(key);
  // A lead fetch's sweep is closed through its own record, unless this is never founded.
  for (const FetchPlan* fetch : plan_.array(key.node).readers) {
    const bool has_own_record = fetch->is_lead && !plan_.sweep(fetch->sweep).counted_level &&
                                !plan_.array(key.node).is_trimmed;
    if (!has_own_record) {
      agenda_.push_back({fetch->sweep, census_.closures.readers_of(*fetch, key), false});
    }
  }
  return &census_.generations[key];
}

void Tracker::found(const AgedNode& key) {
  GenerationRecord* generation = open_generation(key);
  if (generation == nullptr || std::exchange(generation->is_founded, true)) {
    return;
  }
  generation->awaited.reset();
  ask_about(key);
  if (census_.lines.judge(key) == Admission::admitted) {
    generation->is_admitted = true;
    alert_readers(key);
  }
}

void Tracker::absorb(const StorePlan& store, const Ages& sweep, const Stored& stored) {
  const AgedNode key = generation_of(store, sweep);
  found(key);
  GenerationRecord* generation = find_in(census_.generations, key);
  if (generation == nullptr) {
    return;
  }
  if (!stored.twice.empty()) {
    const Claim own{&store, sweep};
    keep_first(generation->fault,
               double_store(plan_, first_point(stored.twice.boxes().front()), own, own));
  }
  for (const Patch& patch : stored.patches) {
    claim(*generation, {&store, sweep, patch.claimed});
    generation->contents.presence.add(*store.access->array, patch);
  }
  std::ranges::copy(stored.chunks, std::back_inserter(generation->contents.chunks));
  generation->marks |= marks_left(plan_, store, stored.marks);
  if (generation->is_admitted) {
    publish(key, *generation);
  }
}

void Tracker::claim(GenerationRecord& generation, Claim claim) {
  const Region twice = generation.contents.presence.claimed() & claim.claimed;
  if (!twice.empty()) {
    const Point position = first_point(twice.boxes().front());
    const auto earlier = std::ranges::find_if(generation.claims, [&position](const Claim& other) {
      return other.claimed.contains(box_at(position));
    });
    keep_first(generation.fault, double_store(plan_, position, *earlier, claim));
  }
  if (Claim* last = generation.claims.empty() ? nullptr : &generation.claims.back();
      last != nullptr && last->store == claim.store && last->sweep == claim.sweep) {
    last->claimed |= claim.claimed;
  } else {
    generation.claims.push_back(std::move(claim));
  }
}

void Tracker::review_generation(const AgedNode& key, GenerationRecord& generation) {
  if (generation.awaited) {
    return;
  }
  if (generation.is_founded && !generation.is_admitted) {
    review_admission(key, generation);
  } else if (const std::optional<AgedNode> blocker =
                 try_to_close(key.node, box_of_ages(key.ages))) {
    file(key, *blocker);
  } else {
    forget_if_over(key);
  }
}

void Tracker::review_admission(const AgedNode& key, GenerationRecord& generation) {
  const Admission admission = census_.lines.judge(key);
  if (admission == Admission::past_last) {
    census_.generations.erase(key);
    wake(key);
    return;
  }
  if (admission == Admission::admitted) {
    generation.is_admitted = true;
    publish(key, generation);
    wake(key);
    ask_about(key);
    return;
  }
  const std::size_t level = census_.lines.level_of(key.node);
  AgeBox earlier = box_of_ages(census_.lines.frontier(key).ages);
  earlier[level].end = key.ages[level];
  if (const std::optional<AgedNode> blocker = try_to_close(key.node, earlier)) {
    file(key, *blocker);
  } else {
    // This does nothing if one of those has turned out to be the last.
    admit(key, false);
    ask_about(key);
  }
}

/// Lets what has been stored to an admitted generation take its effect.
void Tracker::publish(const AgedNode& key, GenerationRecord& generation) {
  if (std::optional<Failure> fault = std::exchange(generation.fault, std::nullopt)) {
    fail(std::move(*fault));
  }
  if (const std::optional<AgedNode> next = census_.lines.successor(key, generation.marks)) {
    admit(*next, false);
  }
  // Any further store would be a second one.
  const Box whole = box_of_extents(plan_.array(key.node).shape->extents);
  if (generation.contents.presence.claimed().contains(whole)) {
    measure(key, generation);
  }
  alert_readers(key);
  if (!generation.is_measured) {
    // It may no longer wait for its measure.
    wake(key);
  }
}

void Tracker::admit(const AgedNode& key, bool is_last) {
  if (!census_.lines.admit(key, is_last)) {
    return;
  }
  ruling_.decrees.admitted.push_back({key, is_last});
  AgeBox affected = box_of_ages(key.ages);
  if (is_last) {
    Interval& later = affected[census_.lines.level_of(key.node)];
    later = {later.end, forever};
    census_.closures.add(key.node, affected);
  }
  for (auto& [waiting, generation] : entries_in(census_.generations, key.node, affected)) {
    generation.awaited.reset();
    ask_about(waiting);
  }
}

/// Nothing more will be stored to it.
void Tracker::decide_ending(const AgedNode& key, const GenerationRecord& generation) {
  const Ending ending = plan_.array(key.node).shape->ending;
  const Marks marks = generation.marks;
  if (is_visible(generation) && marks.final && (ending == Ending::one || !marks.ordinary)) {
    admit(key, true);
  }
}

void Tracker::measure(const AgedNode& key, GenerationRecord& generation) {
  if (std::exchange(generation.is_measured, true)) {
    return;
  }
  const ArrayPlan& array = plan_.array(key.node);
  Measure& contents = generation.contents;
  if (array.shape->is_set) {
    place_chunks(*array.shape, contents);
  }
  const auto is_waiting = [&contents](const FetchPlan* fetch) {
    return waits_for_measure(*fetch, contents.presence);
  };
  if (array.shape->is_set || std::ranges::any_of(array.readers, is_waiting)) {
    ruling_.decrees.measured.push_back({key, contents});
  }
  wake(key);
}

void Tracker::alert_readers(const AgedNode& key) {
  for (const FetchPlan* fetch : plan_.array(key.node).readers) {
    const AgeBox readers = census_.closures.readers_of(*fetch, key);
    if (fetch->is_lead && !is_empty(readers)) {
      open_sweep({fetch->sweep, first_ages(readers)});
    }
    if (!fetch->is_lead || plan_.sweep(fetch->sweep).counted_level) {
      for (const auto& [reader, record] : entries_in(census_.sweeps, fetch->sweep, readers)) {
        stale_.insert(reader);
      }
    }
  }
}

void Tracker::seal(NodeId array, const AgeBox& ages) {
  census_.closures.add(array, ages);
  for (const AgedNode& key : keys_in(census_.generations, array, ages)) {
    GenerationRecord& generation = census_.generations.at(key);
    generation.awaited.reset();
    if (is_visible(generation) && !generation.is_measured) {
      measure(key, generation);
      alert_readers(key);
    }
    forget_if_over(key);
  }
}

void Tracker::forget_inputs(NodeId sweep, const AgeBox& ages) {
  for (const FetchPlan& fetch : plan_.sweep(sweep).fetches) {
    for (const AgedNode& key :
         keys_in(census_.generations, fetch.array, named_in(*fetch.access, ages))) {
      ask_about(key);
    }
  }
}

void Tracker::forget_if_over(const AgedNode& key) {
  if (census_.closures.has(key) && census_.closures.is_unread(key)) {
    census_.generations.erase(key);
    wake(key);
  }
}

}  // namespace tagflow::detail
