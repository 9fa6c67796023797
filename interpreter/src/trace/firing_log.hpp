#pragma once

#include <tagflow/graph/node.hpp>
#include <tagflow/graph/tag.hpp>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "trace/cpu_meter.hpp"
#include "trace/journal.hpp"
#include "trace/trace_clock.hpp"

namespace tagflow::detail {

/// A node and a tag, whose outer indices are those of the firing that opened its context.
struct FiringPlace {
  NodeId node = 0;
  Age age = 0;
  Stamp context = 0;
  std::uint64_t index = 0;
};

inline bool is_next_item(const FiringPlace& place, const FiringPlace& before) {
  const std::uint64_t ages = place.context == 0 ? 1 : 0;
  return place.node == before.node && place.context == before.context &&
         place.age == before.age + ages && place.index == before.index + 1 - ages;
}

struct LoggedInput {
  Stamp maker;
  /// An InputContent.
  std::uint64_t content;
};

struct LoggedFiring {
  FiringPlace place;
  TraceTime fireable = 0;
  TraceTime start = 0;
  /// The time for which it has left its worker free.
  TraceTime waited = 0;
};

struct FiringNote {
  NoteKind kind = NoteKind::label;
  TraceTime start = 0;
  TraceTime end = 0;
  std::string text{};
};

/// The trace of one thread in one run, and but for `journal` and the totals, for that thread only.
///
/// Reading the clock is most of its cost. So each firing is taken to start when the one before it
/// ended, or its instruction began.
class alignas(64) FiringLog {
 public:
  /// It keeps totals for so many `nodes`, which may be none.
  FiringLog(LaneNumber lane, const TraceClock& clock, PageBudget budget, NodeId nodes);

  /// If it `follows_on`, the thread has done nothing since the end of its last instruction.
  void begin_instruction(TraceTime fireable, bool follows_on) {
    if (!follows_on) {
      move_mark();
    }
    fireable_ = fireable;
    has_fired_ = false;
    if (meter_.is_due(mark_)) [[unlikely]] {
      meter_.sample(mark_);
    }
  }

  /// Counts the processor time since the last firing as its dispatch, and returns the time.
  TraceTime end_instruction();

  /// The times of a firing that starts now.
  TraceTime fireable() const noexcept { return fireable_; }
  TraceTime start() const noexcept { return mark_; }

  TraceTime now() const noexcept { return std::max(mark_, clock_.now()); }

  /// Records a firing that ends now.
  Stamp add(const LoggedFiring& firing, CallOutcome outcome, std::span<const LoggedInput> inputs);

  /// For the firing that was added last.
  void add(const FiringNote& note);

  Journal& journal() noexcept { return journal_; }

  struct NodeTotals {
    std::atomic<TraceTime> kernel = 0;
    std::atomic<TraceTime> dispatch = 0;
  };

  const std::vector<NodeTotals>& totals() const noexcept { return totals_; }

 private:
  /// What the next firing is written against.
  struct Base {
    FiringPlace place{};
    TraceTime fireable = 0;
    TraceTime start = 0;
    TraceTime end = 0;
    Stamp maker = 0;
  };

  /// No other thread writes the total, so it needs no locked instruction.
  static void add_to_total(std::atomic<TraceTime>& total, TraceTime time) {
    total.store(total.load(std::memory_order_relaxed) + time, std::memory_order_relaxed);
  }

  static std::uint64_t bits_of(TraceTime time) { return static_cast<std::uint64_t>(time); }

  void move_mark() noexcept { mark_ = now(); }
  void write(const LoggedFiring& firing, CallOutcome outcome, std::span<const LoggedInput> inputs);
  void restart();
  bool make_room_for_detail(std::size_t bytes);
  void note_absence(TraceTime longest);

  const TraceClock& clock_;
  TraceTime mark_ = 0;
  TraceTime fireable_ = 0;
  Stamp first_stamp_;
  std::uint64_t firings_ = 0;
  NodeId last_node_ = 0;
  bool has_fired_ = false;
  bool has_lost_last_ = false;
  Base base_;
  CpuMeter meter_;
  Journal journal_;
  std::vector<NodeTotals> totals_;
};

// These are the path of every firing.

inline TraceTime FiringLog::end_instruction() {
  const TraceTime last_end = mark_;
  move_mark();
  if (!has_fired_) {
    return mark_;
  }
  TraceTime dispatch = mark_ - last_end;
  if (meter_.is_due(mark_)) [[unlikely]] {
    dispatch -= std::min(meter_.sample(mark_).length, dispatch);
  }
  if (!totals_.empty()) {
    add_to_total(totals_[last_node_].dispatch, dispatch);
  }
  if (make_room_for_detail(1 + longest_varint)) {
    VarintWriter writer = journal_.writer();
    writer.byte(EventKind::dispatch);
    writer.number(bits_of(dispatch));
    journal_.commit(writer);
  }
  return mark_;
}

inline Stamp FiringLog::add(const LoggedFiring& firing, CallOutcome outcome,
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

/// What is said about a firing is lost with it.
inline bool FiringLog::make_room_for_detail(std::size_t bytes) {
  if (has_lost_last_) {
    journal_.count_lost(1);
    return false;
  }
  return journal_.make_room(bytes);
}

}  // namespace tagflow::detail
