#include "deadlines/live_gate.hpp"

#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <utility>

namespace tagflow::detail {

LiveGate::LiveGate(NodeId head, const Layout& layout, Deadlines& deadlines, Window& window)
    : head_(head),
      layout_(layout),
      timeliness_(layout.timeliness_of(head).value_or(Timeliness())),
      deadlines_(deadlines),
      window_(window),
      forecaster_(timeliness_, layout.hands()),
      fates_(head, layout, deadlines, forecaster_),
      alarm_(deadlines.clock()) {}

void LiveGate::begin(Clock::time_point origin, std::optional<Cadence::Seconds> own_period) {
  const Live live = layout_.graph()[head_].live.value_or(Live());
  cadence_ = Cadence(origin, live.period.value_or(own_period.value_or(Cadence::Seconds::zero())),
                     live.clock, timeliness_.deadline / 4);
  progress_seen_ = origin;
}

/// A source that waits for a worker would queue its items unseen, so it goes before all else. But
/// one that never pauses must not keep its own ages from the only worker.
void LiveGate::prioritise(Instruction& call) {
  const Clock::time_point now = deadlines_.now();
  const std::uint64_t progress = deadlines_.progress();
  const bool is_work_stuck =
      std::exchange(progress_, progress) == progress && (fates_.open_count() > 0 || has_backlog());
  if (!is_work_stuck) {
    progress_seen_ = now;
  }
  const bool gives_way =
      layout_.cluster().sequential || now - progress_seen_ > timeliness_.deadline;
  call.urgency = gives_way ? Urgency::by_age : Urgency::at_once;
  call.position = {.age = next_age(), .due = now + timeliness_.deadline};
}

void LiveGate::capture(Value token, Effects& effects) {
  if (has_failed_) {
    return;
  }
  const Clock::time_point captured = cadence_.capture(deadlines_.now());
  const Clock::time_point due = captured + timeliness_.deadline;
  if (token.is_discarded()) {
    add_to_backlog(due);
    has_failed_ = true;
    return;
  }
  if (cadence_.has_slots()) {
    const std::optional<Age> slot = cadence_.slot_for(captured, next_age());
    if (!slot) {
      fates_.drop(IncidentKind::no_slot, cadence_.slot_at(captured), captured);
      return;
    }
    miss_slots_before(*slot, effects);
  }
  release_backlog();
  const std::optional<IncidentKind> objection = find_objection(due);
  if (!objection) {
    open(std::move(token), captured, std::nullopt);
  } else if (!has_failed_) {
    fates_.drop(*objection, next_age(), captured);
    // Under a firm deadline, what a later step makes up for it must take no time from the others.
    const bool is_firm = timeliness_.strictness == Strictness::firm;
    add_to_backlog(is_firm ? deadlines_.now() - Clock::duration(1) : due);
    fail_if_hard("its item has found the window full, and so misses a hard deadline", effects);
  }
}

std::optional<IncidentKind> LiveGate::find_objection(Clock::time_point due) {
  const Clock::duration slack = due - deadlines_.now();
  if (has_failed_ || has_backlog() || !window_.is_within_limits()) {
    return IncidentKind::no_credit;
  }
  // A run is failed for what has happened, and not for a forecast.
  if (timeliness_.strictness == Strictness::hard) {
    return std::nullopt;
  }
  return cadence_.has_slots() ? foretell_thinned(slack) : foretell(slack);
}

std::optional<IncidentKind> LiveGate::foretell_thinned(Clock::duration slack) {
  if (fates_.open_count() == 0) {
    thinning_.note_idleness();
  }
  if (!thinning_.keeps(next_age())) {
    return IncidentKind::no_time;
  }
  const std::optional<IncidentKind> objection = foretell(slack);
  if (objection) {
    thinning_.note_refusal();
  } else {
    thinning_.note_admission();
  }
  return objection;
}

std::optional<IncidentKind> LiveGate::foretell(Clock::duration slack) {
  const std::size_t ahead = fates_.open_count();
  if (!window_.has_credit() && !forecaster_.has_ample_time(ahead, slack)) {
    return IncidentKind::no_credit;
  }
  return forecaster_.admits(ahead, slack) ? std::nullopt : std::optional(IncidentKind::no_time);
}

void LiveGate::pass(Value token, Clock::time_point due) {
  if (token.has_value()) {
    open(std::move(token), due - timeliness_.deadline, parents().add_child());
  } else {
    open_gaps(only(std::move(token)), due);
  }
}

void LiveGate::catch_up(Effects& effects) {
  if (has_running_clock()) {
    miss_slots_before(cadence_.slot_at(deadlines_.now()), effects);
  }
  release_backlog();
  // After a failure, the window may never move again.
  if (deadlines_.is_discarded(layout_.links(head_).output_stream, window_.opened())) {
    backlog_ = 0;
    has_failed_ = true;
  }
}

void LiveGate::set_alarm(bool awaits_call, Effects& effects) {
  alarm_.set(std::min(awaits_call ? cadence_.next_call() : never,
                      has_running_clock() ? cadence_.start_of(next_age() + 1) : never),
             effects);
}

void LiveGate::settle(Effects& effects) {
  if (fates_.open_count() == 0 && !std::exchange(is_settled_, true)) {
    effects.letters.push_back({coordinator_rank, Settled{head_, fates_.report()}});
  }
}

void LiveGate::open(Value item, Clock::time_point captured, std::optional<Age> parent) {
  const Age age = window_.opened();
  fates_.open(age, captured, parent);
  const Rank home = window_.open_live(token_bytes(layout_.graph().type_of({head_}), item));
  opened_.push_back({.position = {.age = age, .home = home, .due = captured + timeliness_.deadline},
                     .values = only(std::move(item))});
}

void LiveGate::open_gaps(Values gaps, Clock::time_point due) {
  const Position position{.age = window_.opened(), .home = layout_.rank(), .due = due};
  window_.open_gaps(gaps.size());
  opened_.push_back({.position = position, .values = std::move(gaps)});
}

void LiveGate::add_to_backlog(Clock::time_point due) {
  if (backlog_++ == 0) {
    backlog_due_ = due;
  }
}

void LiveGate::release_backlog() {
  const Age count = std::min(backlog_, window_.room_for_gaps());
  if (count == 0) {
    return;
  }
  Values gaps;
  gaps.reserve(count);
  while (gaps.size() < count) {
    gaps.emplace_back(--backlog_ == 0 && has_failed_ ? Gap::discarded : Gap::absent);
  }
  open_gaps(std::move(gaps), backlog_due_);
}

void LiveGate::miss_slots_before(Age end, Effects& effects) {
  while (next_age() < end && !has_failed_) {
    const Clock::time_point over = cadence_.start_of(next_age() + 1);
    fates_.miss_slot(next_age(), cadence_.start_of(next_age()), over);
    add_to_backlog(over + timeliness_.deadline);
    fail_if_hard("no item has come in its slot, which misses a hard deadline", effects);
  }
}

/// For the gap that was added last.
void LiveGate::fail_if_hard(const std::string& reason, Effects& effects) {
  if (timeliness_.strictness == Strictness::hard) {
    has_failed_ = true;
    deadlines_.fail(head_, next_age() - 1, reason, effects);
  }
}

}  // namespace tagflow::detail
