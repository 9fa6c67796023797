// How an Execution takes in each kind of message.

#include <utility>
#include <variant>

#include "dataflow/execution.hpp"

namespace tagflow::detail {
namespace {

TransferKind transfer_kind_of(const Message& message) {
  if (std::holds_alternative<Loan>(message)) {
    return TransferKind::loan;
  }
  return std::holds_alternative<Repayment>(message) ? TransferKind::repayment
                                                    : TransferKind::tokens;
}

}  // namespace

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
