#include "dataflow/execution.hpp"

#include <algorithm>
#include <concepts>
#include <utility>
#include <variant>

#include "groups/stopwatch.hpp"

namespace tagflow::detail {
namespace {

template <class T, class... Choices>
concept OneOf = (std::same_as<T, Choices> || ...);

/// The stall detector must not see its own messages, or those that only look on, as work.
bool is_counted(const Message& message) {
  const auto is_work = []<class Kind>(const Kind& /*content*/) {
    return !OneOf<Kind, Probe, Count, Shipment, Receipt, Balance, Usage, SaveRequest, Saved,
                  StatusRequest, StatusQuery, RankStatus>;
  };
  return std::visit(is_work, message);
}

void mark_fireable(Effects& effects, TraceTime now) {
  for (Instruction& instruction : effects.fireable) {
    if (instruction.fireable_at == 0) {
      instruction.fireable_at = now;
    }
  }
}

TransferKind transfer_kind_of(const Message& message) {
  if (std::holds_alternative<Loan>(message)) {
    return TransferKind::loan;
  }
  return std::holds_alternative<Repayment>(message) ? TransferKind::repayment
                                                    : TransferKind::tokens;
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

void Execution::receive(const Incoming& incoming, const Header& header, ParcelReader& reader,
                        Effects& effects) {
  const TraceTime arrived = shipper_ ? recorder_->clock().now_after(header.left) : 0;
  if (deadlines_) {
    deadlines_->clock().hear(header.sent);
  }
  take_in(incoming.from, header.message, reader, effects);
  if (Unpacked& unpacked = effects.unpacked; !unpacked.makers.empty()) {
    recorder_->traffic().add({.kind = transfer_kind_of(header.message),
                              .from = incoming.from,
                              .left = header.left,
                              .arrived = arrived,
                              .bytes = size_of(incoming.parcel),
                              .node = unpacked.node,
                              .age = unpacked.age,
                              .makers = unpacked.makers});
    unpacked.makers.clear();
  }
  settle(is_counted(header.message) ? 1 : 0, effects);
}

void Execution::take_in(Rank sender, const Message& message, ParcelReader& reader,
                        Effects& effects) {
  if (const auto* token = std::get_if<TokenHeader>(&message)) {
    router_.receive(*token, reader, effects);
  } else if (const auto* loan = std::get_if<Loan>(&message)) {
    borrowing_.receive(sender, *loan, reader, effects);
  } else if (const auto* repayment = std::get_if<Repayment>(&message)) {
    lending_.receive(*repayment, reader, effects);
  } else {
    handle(sender, message, effects);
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

template <class Request>
void Execution::coordinate(Rank sender, const Request& request, Effects& effects) {
  const std::scoped_lock lock(coordinator_mutex_);
  coordinator_.on(sender, request, effects.letters);
}

void Execution::handle(Rank sender, const Message& message, Effects& effects) {
  const auto pass_on = [&]<class Kind>(const Kind& content) {
    if constexpr (OneOf<Kind, Credit, KernelsWaiting, Arrival>) {
      heads_.on(sender, content, effects);
    } else if constexpr (OneOf<Kind, Reports, Decrees, StoreRequest, StoreReply>) {
      systems_.of(content.system).on(content, effects);
    } else if constexpr (OneOf<Kind, EndToken>) {
      matcher_.offer(content, effects);
    } else if constexpr (OneOf<Kind, Want>) {
      lending_.on(sender, content);
    } else if constexpr (OneOf<Kind, Ready, Opened, StopRequest, CancelRequest, Count, Usage,
                               Finished, Settled, Saved, StatusRequest, RankStatus>) {
      coordinate(sender, content, effects);
    } else if constexpr (OneOf<Kind, Rechecked>) {
      verifier_->on(content, effects);
    } else if constexpr (OneOf<Kind, Shipment, Receipt>) {
      shipper_->on(sender, content, effects);
    } else if constexpr (OneOf<Kind, Outcome>) {
      effects.outcome = content;
    } else if constexpr (!OneOf<Kind, TokenHeader, Loan, Repayment>) {
      on(sender, content, effects);
    }
  };
  std::visit(pass_on, message);
}

void Execution::on(Rank /*sender*/, const Begin& /*begin*/, Effects& effects) {
  if (meter_) {
    meter_->begin();
  }
  for (const NodeId node : layout_.own_serials()) {
    if (!is_source(layout_.graph()[node])) {
      effects.fireable.push_back({.node = node, .step = Step::open});
    }
  }
  heads_.begin_sources(effects);
  for (System& system : systems_.all()) {
    system.begin(effects);
  }
  if (shipper_) {
    shipper_->begin();
  }
}

void Execution::on(Rank /*sender*/, const Start& start, Effects& effects) {
  heads_.start_sources(start.origin, effects);
}

void Execution::on(Rank sender, const Balance& balance, Effects& effects) {
  heads_.on(sender, balance, effects);
  effects.letters.push_back({sender, meter_->on(balance)});
}

void Execution::on(Rank sender, const Consumed& consumed, Effects& effects) {
  if (System* system = systems_.with_stream(consumed.stream)) {
    system->on(consumed, effects);
  } else {
    heads_.on(sender, consumed, effects);
  }
}

void Execution::on(Rank /*sender*/, const Delivery& delivery, Effects& effects) {
  const AgedNode& generation = delivery.generation;
  if (shipper_) {
    effects.unpacked = {
        generation.node, static_cast<Age>(generation.ages[0]), {delivery.piece.maker}};
  }
  systems_.of(generation.node).on(delivery, effects);
}

void Execution::on(Rank /*sender*/, const Horizon& horizon, Effects& effects) {
  brakes_.on(horizon, effects);
}

void Execution::on(Rank /*sender*/, const Stop& stop, Effects& effects) {
  stops_.learn(stop.failure);
  brakes_.release(stop.failure.stream, effects);
  heads_.stop(stop.failure.stream, effects);
  if (System* system = systems_.with_stream(stop.failure.stream)) {
    system->stop(effects);
  }
}

void Execution::on(Rank /*sender*/, const Cancel& cancel, Effects& effects) {
  if (meter_ && !cancel.group) {
    meter_->end();
  }
  heads_.cancel(cancel.group, effects);
  for (const SystemLinks& links : layout_.structure().systems) {
    if (!cancel.group || layout_.group_of(links.first) == cancel.group) {
      systems_.of(links.first).cancel(effects);
    }
  }
}

void Execution::on(Rank sender, const Probe& probe, Effects& effects) {
  const bool waits_for_outside = heads_.is_any_waiting_for_outside() || stepper_.waits_for_host();
  Count count = work_.total();
  count.begun += waits_for_outside ? 1 : 0;
  if (probe.wants_waits) {
    count.waits = matcher_.waits();
  }
  effects.letters.push_back({sender, std::move(count)});
}

void Execution::on(Rank /*sender*/, const SaveRequest& request, Effects& effects) {
  saver_->on(request, effects);
  const NodeId leader = layout_.roster()->parties()[request.party].leaders.front();
  if (is_in_system(layout_.graph()[leader])) {
    systems_.of(leader).on(request, effects);
  }
}

void Execution::on(Rank /*sender*/, const Recheck& recheck, Effects& effects) {
  matcher_.make_fireable(Verifier::instruction_for(recheck), effects);
}

void Execution::on(Rank sender, const StatusQuery& /*query*/, Effects& effects) {
  RankStatus status{.instructions = std::vector<std::uint64_t>(layout_.graph().size()),
                    .calls = running_.oldest_calls(now_())};
  for (const InstructionCount& fired : ledger_.tally().totals.instructions) {
    status.instructions[fired.node] = fired.count;
  }
  effects.letters.push_back({sender, std::move(status)});
}

void Execution::on(Rank sender, const Tally& tally, Effects& effects) {
  for (const Dump& dump : tally.dumps) {
    dumps_->keep(dump.specimen, dump.is_recovered);
  }
  coordinate(sender, tally, effects);
}

void Execution::on(Rank /*sender*/, const Close& /*close*/, Effects& effects) {
  if ((races_ && races_->put_off_close()) || (verifier_ && verifier_->put_off_close())) {
    return;
  }
  if (shipper_) {
    shipper_->close(make_tally(), effects);
  } else {
    effects.letters.push_back({coordinator_rank, make_tally()});
  }
}

Tally Execution::make_tally() const {
  Tally tally = ledger_.tally();
  if (races_) {
    tally.totals.races = races_->reports();
  }
  if (meter_) {
    tally.usage = meter_->usage();
  }
  if (recorder_) {
    tally.totals.times = recorder_->times();
  }
  if (saver_) {
    tally.snapshots = saver_->last_snapshots();
  }
  if (dumps_) {
    tally.dumps = dumps_->all();
  }
  if (verifier_) {
    tally.discrepancies = verifier_->discrepancies();
  }
  return tally;
}

void Execution::on(Rank sender, const Departure& departure, Effects& effects) {
  if (sender == coordinator_rank) {
    effects.outcome.emplace().failure = rank_left(sender);
  } else {
    coordinate(sender, departure, effects);
  }
}

}  // namespace tagflow::detail
