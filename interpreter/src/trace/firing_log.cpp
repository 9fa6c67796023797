#include "trace/firing_log.hpp"

#include <utility>

namespace tagflow::detail {
namespace {

/// No other thread writes the total, so it needs no locked instruction.
void add_to_total(std::atomic<TraceTime>& total, TraceTime time) {
  total.store(total.load(std::memory_order_relaxed) + time, std::memory_order_relaxed);
}

bool is_next_item(const FiringPlace& place, const FiringPlace& before) {
  const std::uint64_t ages = place.context == 0 ? 1 : 0;
  return place.node == before.node && place.context == before.context &&
         place.age == before.age + ages && place.index == before.index + 1 - ages;
}

std::uint64_t bits_of(TraceTime time) {
  return static_cast<std::uint64_t>(time);
}

}  // namespace

FiringLog::FiringLog(LaneNumber lane, const TraceClock& clock, PageBudget budget, NodeId nodes)
    : clock_(clock),
      first_stamp_(first_stamp_of(lane)),
      meter_(clock.is_real()),
      journal_(lane, std::move(budget)),
      totals_(nodes) {}

TraceTime FiringLog::end_instruction() {
  const TraceTime last_end = mark_;
  move_mark();
  if (!has_fired_) {
    return mark_;
  }
  if (!totals_.empty()) {
    add_to_total(totals_[last_node_].dispatch, mark_ - last_end);
  }
  if (make_room_for_detail(1 + longest_varint)) {
    VarintWriter writer = journal_.writer();
    writer.byte(EventKind::dispatch);
    writer.number(bits_of(mark_ - last_end));
    journal_.commit(writer);
  }
  return mark_;
}

Stamp FiringLog::add(const LoggedFiring& firing, CallOutcome outcome,
                     std::span<const LoggedInput> inputs) {
  move_mark();
  constexpr std::size_t numbers_but_for_inputs = 12;
  if (journal_.make_room((numbers_but_for_inputs + (2 * inputs.size())) * longest_varint)) {
    if (has_lost_last_) [[unlikely]] {
      restart();
    }
    write(firing, outcome, inputs);
  } else {
    has_lost_last_ = true;
  }
  has_fired_ = true;
  last_node_ = firing.place.node;
  const TraceTime held = mark_ - firing.start - firing.waited;
  if (!totals_.empty()) {
    add_to_total(totals_[last_node_].kernel, held);
  }
  if (meter_.is_due(mark_)) [[unlikely]] {
    note_absence(held);
  }
  return first_stamp_ + firings_++;
}

inline void FiringLog::write(const LoggedFiring& firing, CallOutcome outcome,
                             std::span<const LoggedInput> inputs) {
  const FiringPlace& place = firing.place;
  const bool has_place = !is_next_item(place, base_.place);
  const bool has_times = firing.start != base_.end || firing.fireable != base_.fireable;
  VarintWriter writer = journal_.writer();
  writer.byte(firing_bit | static_cast<int>(outcome) | (has_place ? has_place_bit : 0) |
              (has_times ? has_times_bit : 0));
  if (has_place) {
    writer.number(place.node);
    writer.difference(place.age, base_.place.age);
    writer.difference(place.context, base_.place.context);
    writer.number(place.index);
  }
  if (has_times) {
    writer.difference(bits_of(firing.start), bits_of(base_.end));
    writer.difference(bits_of(firing.start), bits_of(firing.fireable));
  }
  writer.number(bits_of(mark_ - firing.start));
  writer.number(inputs.size());
  Stamp maker = base_.maker;
  for (const LoggedInput& input : inputs) {
    writer.difference(input.maker, std::exchange(maker, input.maker));
    writer.number(input.content);
  }
  journal_.commit(writer);
  base_ = {place, firing.fireable, firing.start, mark_, maker};
}

void FiringLog::add(const FiringNote& note) {
  if (make_room_for_detail((4 * longest_varint) + note.text.size())) {
    VarintWriter writer = journal_.writer();
    writer.byte(EventKind::note);
    writer.byte(note.kind);
    writer.number(bits_of(note.start - base_.start));
    writer.number(bits_of(note.end - note.start));
    writer.text(note.text);
    journal_.commit(writer);
  }
}

void FiringLog::restart() {
  VarintWriter writer = journal_.writer();
  writer.byte(EventKind::restart);
  writer.number(firings_);
  journal_.commit(writer);
  has_lost_last_ = false;
}

/// What is said about a firing is lost with it.
bool FiringLog::make_room_for_detail(std::size_t bytes) {
  if (has_lost_last_) {
    journal_.count_lost(1);
    return false;
  }
  return journal_.make_room(bytes);
}

void FiringLog::note_absence(TraceTime longest) {
  const CpuMeter::Absence absence = meter_.sample(mark_);
  if (const TraceTime length = std::min(absence.length, longest); length > 0) {
    add({.kind = absence.kind, .start = mark_ - length, .end = mark_});
  }
}

}  // namespace tagflow::detail
