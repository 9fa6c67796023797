// What the Tracker saves is only what it could not find out again: which sweeps are closed, and
// what they have left behind. Seals, measures and turns follow from that anew.

#include "arrays/tracker/tracker.hpp"

namespace tagflow::detail {

ArrayState Tracker::cut() const {
  ArrayState state{.lines = census_.lines.all(), .ages_fired = ages_fired_};
  for (const NodeId node : plan_.sweeps()) {
    for (const Box& ages : census_.closures.of(node).boxes()) {
      state.closed.push_back({node, ages});
    }
  }
  for (const auto& [key, sweep] : census_.sweeps) {
    state.open_sweeps.push_back(key);
  }
  for (const auto& [key, generation] : census_.generations) {
    state.generations.push_back(
        {key, generation.is_founded, generation.marks, generation.contents.voids});
  }
  return state;
}

void Tracker::resume(const ArrayState& state) {
  ages_fired_ = state.ages_fired;
  for (const Closed& closed : state.closed) {
    census_.closures.add(closed.node, closed.ages);
  }
  for (const auto& [newest, is_last] : state.lines) {
    if (plan_.is_array(newest.node)) {
      admit(newest, is_last);
    } else {
      census_.lines.admit(newest, is_last);
    }
  }
  for (const SavedGeneration& saved : state.generations) {
    if (GenerationRecord* generation = open_generation(saved.key)) {
      generation->marks = saved.marks;
      generation->contents.voids = saved.voids;
    }
    if (saved.is_founded) {
      found(saved.key);
    }
  }
  for (const AgedNode& sweep : state.open_sweeps) {
    open_sweep(sweep);
  }
}

void Tracker::restock(const SavedStore& saved, const Stored& stored) {
  absorb(plan_.sweep(saved.sweep.node).stores.at(saved.store), saved.sweep.ages, stored);
}

void Tracker::pause_at(std::int64_t age) {
  is_cancelled_ = true;
  pace_.stop_at(age);
}

}  // namespace tagflow::detail
