#include "deadlines/fates.hpp"

#include <algorithm>

#include "deadlines/timing_report.hpp"

namespace tagflow::detail {

Fates::Fates(NodeId head, const Layout& layout, Deadlines& deadlines, Forecaster& forecaster)
    : head_(head),
      timeliness_(layout.timeliness_of(head).value_or(Timeliness())),
      readers_(layout.structure().streams[layout.links(head).output_stream].readers.size()),
      deadlines_(deadlines),
      forecaster_(forecaster),
      parents_(head, layout, deadlines),
      counts_{.name = layout.graph()[head].name} {}

void Fates::open(Age age, Clock::time_point captured, std::optional<Age> parent) {
  const Clock::time_point now = deadlines_.now();
  ++counts_.produced;
  open_.push_back({.age = age,
                   .parent = parent,
                   .captured = captured,
                   .opened = now,
                   .finished = now,
                   .ahead = open_.size(),
                   .readers_left = readers_});
}

void Fates::drop(IncidentKind cause, Age age, Clock::time_point captured) {
  ++counts_.produced;
  count(cause, age, captured, deadlines_.now());
}

void Fates::miss_slot(Age age, Clock::time_point start, Clock::time_point end) {
  count(IncidentKind::missed_slot, age, start, end);
}

void Fates::on(const Arrival& arrival, Effects& effects) {
  auto item = std::ranges::lower_bound(open_, arrival.age, {}, &Item::age);
  while (item != open_.end() && item->age < arrival.age + arrival.items) {
    note(*item, arrival);
    if (--item->readers_left > 0) {
      ++item;
      continue;
    }
    settle(*item);
    if (const std::optional<Age> parent = item->parent) {
      parents_.settle_child(*parent, item->reception, item->finished, effects);
    }
    item = open_.erase(item);
  }
}

void Fates::note(Item& item, const Arrival& arrival) const {
  if (arrival.reception == Reception::unread) {
    return;
  }
  // A zip may be in time for its other inputs, though this one has expired on its way there.
  const bool has_expired = timeliness_.strictness == Strictness::firm &&
                           arrival.started > item.captured + timeliness_.deadline;
  item.reception = std::max(item.reception, has_expired ? Reception::expired : arrival.reception);
  item.finished = std::max(item.finished, arrival.finished);
}

void Fates::settle(const Item& item) {
  if (item.reception == Reception::unread) {
    // It lies past a failure or the end of a zip, and so is no part of the run.
    --counts_.produced;
    return;
  }
  IncidentKind fate = IncidentKind::expired;
  if (item.reception == Reception::taken) {
    const Clock::duration latency = item.finished - item.captured;
    latencies_.add(latency);
    fate = latency <= timeliness_.deadline ? IncidentKind::in_time : IncidentKind::late;
  }
  Clock::duration taken = item.finished - item.opened;
  if (fate == IncidentKind::expired) {
    // It was cut short, and would have taken longer.
    taken += taken / 4;
  }
  forecaster_.learn(item.ahead, taken, fate == IncidentKind::in_time);
  count(fate, item.age, item.captured, item.finished);
}

void Fates::count(IncidentKind fate, Age age, Clock::time_point captured, Clock::time_point end) {
  count_fate(fate, counts_);
  deadlines_.log(fate, head_, age, captured, end);
}

LiveReport Fates::report() const {
  return with_latencies(counts_, latencies_);
}

}  // namespace tagflow::detail
