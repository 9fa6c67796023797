#include "dataflow/execution.hpp"

#include <algorithm>
#include <utility>

#include "groups/stopwatch.hpp"

namespace tagflow::detail {
namespace {

void mark_fireable(Effects& effects, TraceTime now) {
  for (Instruction& instruction : effects.fireable) {
    if (instruction.fireable_at == 0) {
      instruction.fireable_at = now;
    }
  }
}

}  // namespace

Execution::Execution(std::uint64_t run, Layout layout, TimeSource now, FairShare& fair_share,
                     const TraceSetting& trace)
    : layout_(std::move(layout)),
      now_(std::move(now)),
      stops_(layout_),
      ledger_(layout_, stops_),
      running_(layout_, stops_),
      timings_(layout_.graph().size()),
      recorder_(trace.clock != nullptr ? std::make_unique<Recorder>(layout_, trace) : nullptr),
      shipper_(trace.keeps_events
                   ? std::make_unique<TraceShipper>(layout_, *recorder_, trace.destination)
                   : nullptr),
      deadlines_(layout_.has_deadlines()
                     ? std::make_unique<Deadlines>(layout_, now_, stops_, ledger_,
                                                   shipper_ ? &recorder_->traffic() : nullptr)
                     : nullptr),
      races_(deadlines_ ? std::make_unique<Races>(layout_, *deadlines_) : nullptr),
      fair_share_(fair_share),
      meter_(layout_.is_metered() ? std::make_unique<Meter>(layout_, now_, fair_share) : nullptr),
      dumps_(layout_.cluster().dumps ? std::make_unique<Dumps>(layout_) : nullptr),
      verifier_(layout_.cluster().verifies ? std::make_unique<Verifier>(layout_) : nullptr),
      call_setting_{layout_,      now_,         stops_,          ledger_,
                    running_,     timings_,     recorder_.get(), deadlines_.get(),
                    meter_.get(), dumps_.get(), verifier_.get()},
      lifecycle_(call_setting_),
      saver_(layout_.roster() != nullptr ? std::make_unique<Saver>(call_setting_, lifecycle_)
                                         : nullptr),
      matcher_(layout_, now_, timings_, shipper_ ? &recorder_->traffic() : nullptr,
               deadlines_.get()),
      brakes_(layout_, matcher_),
      packer_(run, layout_, ledger_, shipper_ ? trace.clock : nullptr,
              deadlines_ ? &deadlines_->clock() : nullptr),
      borrowing_(layout_, now_, packer_, matcher_),
      router_(layout_, packer_, matcher_, borrowing_, races_.get()),
      lending_(layout_, now_, packer_, matcher_, router_),
      heads_(call_setting_, lifecycle_, matcher_, router_, saver_.get()),
      stepper_(call_setting_, lifecycle_, matcher_, brakes_, router_, saver_.get()),
      systems_(call_setting_, lifecycle_, matcher_, router_, saver_.get()),
      work_(layout_.cluster().threads),
      coordinator_(layout_, [this] { return deadlines_->now(); }, fair_share) {}

void Execution::start(const std::optional<Failure>& refusal, Effects& effects) {
  if (refusal) {
    stops_.learn(*refusal);
  }
  if (refusal && meter_) {
    meter_->withdraw();
  }
  heads_.open_sources(effects);
  settle(0, effects);
}

void Execution::fire(Instruction& instruction, FiringHost& host, Effects& effects, bool is_fused) {
  if (!recorder_) [[likely]] {
    fire_untraced(instruction, host, effects);
    return;
  }
  FiringLog& log = recorder_->log_of(host.number());
  log.begin_instruction(instruction.fireable_at, is_fused);
  fire_untraced(instruction, host, effects);
  mark_fireable(effects, log.end_instruction());
}

inline void Execution::fire_untraced(Instruction& instruction, FiringHost& host, Effects& effects) {
  if (fair_share_.is_contested()) [[unlikely]] {
    fire_metered(instruction, host, effects);
  } else {
    act(instruction, host, effects);
  }
  work_.add(host.number(), deliver_letters(effects), 1);
}

void Execution::fire_metered(Instruction& instruction, FiringHost& host, Effects& effects) {
  const NodeId node = instruction.node;
  Stopwatch stopwatch(call_setting_, host, node);
  effects.stopwatch = &stopwatch;
  act(instruction, host, effects);
  effects.stopwatch = nullptr;
  const Clock::duration held = stopwatch.stop();
  if (!meter_) {
    fair_share_.settle(fair_share_.rest(), 0, in_seconds(held));
    return;
  }
  meter_->charge(node, held);
  if (effects.fireable.empty()) {
    borrow_for_idle_groups(effects);
  }
}

/// Other groups may keep every worker here busy, so that none ever finds itself idle.
void Execution::borrow_for_idle_groups(Effects& effects) {
  if (meter_ && meter_->has_idle_group()) {
    borrowing_.ask(effects);
  }
}

inline void Execution::act(Instruction& instruction, FiringHost& host, Effects& effects) {
  const Action action = layout_.plan(instruction.node).action;
  if (instruction.step == Step::recheck) [[unlikely]] {
    verifier_->fire(instruction, host, effects);
    matcher_.release(instruction.node, effects);
  } else if (action == Action::start_stream) {
    heads_.fire(instruction, host, effects);
  } else if (action == Action::sweep) {
    systems_.of(instruction.node).fire(instruction, host, effects);
  } else {
    borrowing_.note_start(instruction.position);
    stepper_.fire(instruction, host, effects);
  }
}

void Execution::cancel(Effects& effects) {
  if (!cancelled_.exchange(true)) {
    effects.letters.push_back({coordinator_rank, CancelRequest{}});
    settle(0, effects);
  }
}

void Execution::request_status(Effects& effects) {
  effects.letters.push_back({coordinator_rank, StatusRequest{}});
  settle(0, effects);
}

void Execution::idle(Effects& effects) {
  running_.report_waits(effects);
  if (!matcher_.has_queued_turns()) {
    borrowing_.ask(effects);
  }
  rescue_and_settle(effects);
}

void Execution::tick(Effects& effects) {
  const Clock::time_point now = now_();
  timings_.tick();
  running_.report_waits(effects);
  running_.time_calls(now);
  running_.name_stragglers(now, effects);
  lending_.lend_queued_turns(effects);
  borrow_for_idle_groups(effects);
  if (shipper_) {
    shipper_->tick(now, effects);
  }
  if (layout_.rank() == coordinator_rank) {
    const std::scoped_lock lock(coordinator_mutex_);
    coordinator_.tick(now, effects.letters);
    std::ranges::move(coordinator_.take_notices(now), std::back_inserter(effects.notices));
  }
  rescue_and_settle(effects);
}

void Execution::ring(Effects& effects) {
  // Whatever else is under way may end before this has caused more.
  work_.add(1, 0);
  heads_.ring(effects);
  router_.emit_all(races_->ring(effects), effects);
  settle(1, effects);
}

void Execution::hear_host(Effects& effects) {
  // As for an alarm.
  work_.add(1, 0);
  heads_.hear_host(effects);
  stepper_.hear_host(effects);
  settle(1, effects);
}

void Execution::rescue_and_settle(Effects& effects) {
  const bool is_any_in_call =
      heads_.has_items_to_rescue() || std::ranges::any_of(systems_.all(), &System::is_firing);
  const std::uint64_t rescues = is_any_in_call ? 1 : 0;
  if (rescues > 0) {
    // That call's instruction may end before this has caused others.
    work_.add(rescues, 0);
    heads_.rescue(effects);
    for (System& system : systems_.all()) {
      system.issue_tickets(effects);
    }
  }
  settle(rescues, effects);
}

void Execution::lend(std::vector<Instruction> instructions, Effects& effects) {
  const std::size_t count = instructions.size();
  if (meter_) {
    meter_->count_jobs(instructions, -1);
  }
  lending_.lend(std::move(instructions), effects);
  settle(count, effects);
}

Advance Execution::advance() const {
  const Advance advance = heads_.advance();
  if (advance.done > 0 || advance.total) {
    return advance;
  }
  // The sources may all be on other ranks, or in systems.
  Age done = stepper_.ages_consumed();
  for (const System& system : systems_.all()) {
    done = std::max(done, system.ages_done());
  }
  return {.done = done};
}

void Execution::settle(std::uint64_t ended, Effects& effects) {
  work_.add(deliver_letters(effects), ended);
  if (recorder_ && !effects.fireable.empty()) {
    mark_fireable(effects, recorder_->clock().now());
  }
}

std::uint64_t Execution::deliver_letters(Effects& effects) {
  std::uint64_t uncounted = 0;
  // By index, because handling a letter may add more.
  for (std::size_t next = 0; next < effects.letters.size(); ++next) {
    Letter letter = std::move(effects.letters[next]);
    if (letter.to == layout_.rank()) {
      handle(letter.to, letter.message, effects);
    } else {
      uncounted += is_counted(letter.message) ? 0U : 1U;
      effects.parcels.push_back({letter.to, packer_.pack(std::move(letter.message))});
    }
  }
  effects.letters.clear();
  if (layout_.cluster().timetable) [[unlikely]] {
    lending_.follow_plan(effects);
  }

  if (meter_) [[unlikely]] {
    meter_->count_jobs(effects.fireable, 1);
  }
  return effects.fireable.size() + effects.parcels.size() - uncounted;
}

}  // namespace tagflow::detail
