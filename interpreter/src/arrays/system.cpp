#include "arrays/system.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

namespace tagflow::detail {
namespace {

/// After so many quick batches in a row, a worker looks for messages and for other work.
constexpr int most_batches_a_ticket = 64;

bool is_blank(const Decrees& decrees) {
  return decrees.admitted.empty() && decrees.measured.empty() && decrees.closed.empty() &&
         decrees.permits.empty() && !decrees.bounds && !decrees.end;
}

bool has_nothing_to_pass_on(const Effects& effects) {
  return effects.letters.empty() && effects.parcels.empty() && effects.fireable.empty();
}

const ArrayState& resumed_state(const Layout& layout, NodeId system) {
  static const ArrayState none;
  const Snapshot* snapshot = layout.resumption().snapshot_of(system);
  return snapshot != nullptr && snapshot->arrays ? *snapshot->arrays : none;
}

}  // namespace

System::System(const CallSetting& setting, const SystemLinks& links, Lifecycle& lifecycle,
               Router& router, Saver* saver)
    : setting_(setting),
      layout_(setting.layout),
      plan_(layout_, links),
      shares_(plan_),
      sweeper_(plan_, setting, lifecycle, router),
      resumed_(resumed_state(layout_, links.first)),
      closures_(plan_),
      holdings_(closures_),
      outbox_(plan_, shares_, closures_, holdings_),
      backlog_(plan_, shares_, closures_, holdings_,
               [this](const AgedNode& sweep) { return is_open(sweep); }),
      unsent_{.system = links.first} {
  if (links.inlet != no_node && layout_.rank_of(links.inlet) == layout_.rank()) {
    inlet_ = std::make_unique<Inlet>(layout_, links.inlet);
  }
  if (layout_.rank() == coordinator_rank) {
    tracker_ = std::make_unique<Tracker>(plan_);
  }
  if (saver != nullptr) {
    store_log_ = std::make_unique<StoreLog>(plan_, closures_);
    cutter_ = tracker_ ? std::make_unique<Cutter>(plan_, *tracker_, *saver) : nullptr;
  }
  // No decree could say this safely: pieces and later decrees might overtake it.
  for (const Closed& closed : resumed_.closed) {
    closures_.add(closed.node, closed.ages);
  }
}

/// Takes the lock for one event, and afterwards sees to all that follows from it.
template <class Event>
void System::handle(Effects& effects, Event event) {
  const std::scoped_lock lock(mutex_);
  event();
  settle(effects);
  add_tickets(effects);
}

void System::begin(Effects& effects) {
  handle(effects, [&] {
    if (!tracker_) {
      return;
    }
    tracker_->resume(resumed_);
    for (const SavedStore& saved : resumed_.stores) {
      tracker_->restock(saved, store(saved, 0));
    }
    tracker_->begin();
    if (cutter_) {
      cutter_->save_kernels(effects);
    }
  });
}

void System::offer(Batch&& items, Effects& effects) {
  handle(effects, [&] { inlet_->offer(std::move(items), effects); });
}

void System::offer_end(Age ages, Effects& effects) {
  handle(effects, [&] { inlet_->offer_end(ages, effects); });
}

void System::on(const Delivery& delivery, Effects& effects) {
  handle(effects, [&] { take_in(delivery); });
}

void System::on(const Reports& reports, Effects& effects) {
  handle(effects, [&] { take_in(reports); });
}

void System::on(const Decrees& decrees, Effects& effects) {
  handle(effects, [&] { take_in(decrees, effects); });
}

void System::on(const Consumed& consumed, Effects& effects) {
  handle(effects, [&] {
    items_consumed_ = std::max(items_consumed_, consumed.ages);
    unsent_.is_unread = unsent_.is_unread || consumed.closed;
  });
}

void System::on(const SaveRequest& request, Effects& effects) {
  handle(effects, [&] { cutter_->want(request.age); });
}

void System::on(const StoreRequest& request, Effects& effects) {
  handle(effects,
         [&] { effects.letters.push_back({coordinator_rank, store_log_->answer(request)}); });
}

void System::on(const StoreReply& reply, Effects& effects) {
  handle(effects, [&] { cutter_->add(reply); });
}

void System::stop(Effects& effects) {
  handle(effects, [this] {
    if (tracker_) {
      tracker_->stop_at(setting_.stops.first_discarded(plan_.links().stream));
    }
  });
}

void System::cancel(Effects& effects) {
  handle(effects, [this] {
    if (tracker_) {
      tracker_->cancel();
    }
  });
}

void System::issue_tickets(Effects& effects) {
  const std::scoped_lock lock(mutex_);
  add_tickets(effects);
}

void System::fire(const Instruction& ticket, FiringHost& host, Effects& effects) {
  if (ticket.step == Step::finish) {
    sweeper_.finish(end_.value_or(SystemEnd()), host, effects);
    effects.letters.push_back(
        {coordinator_rank, Reports{.system = plan_.links().first, .has_ended = true}});
    return;
  }
  if (ticket.step == Step::save) {
    auto states = sweeper_.save(host, effects);
    handle(effects, [&] { cutter_->add_kernels(std::move(states), sweeper_.items_given()); });
    return;
  }
  std::unique_lock lock(mutex_);
  --tickets_;
  const int most_batches = layout_.cluster().fusion ? most_batches_a_ticket : 1;
  for (int batches = 0; batches < most_batches && has_nothing_to_pass_on(effects); ++batches) {
    const std::optional<Backlog::Batch> batch = backlog_.take(batches > 0);
    if (batch) {
      fire_batch(*batch, lock, host, effects);
    }
    settle(effects);
    if (!batch) {
      break;
    }
  }
  add_tickets(effects);
}

Age System::ages_since_resuming(Age ages) const {
  return ages - std::min(ages, static_cast<Age>(resumed_.ages_fired));
}

bool System::is_watched_for_cuts(NodeId sweep) const {
  return cutter_ && plan_.sweep(sweep).shape->ordering != Ordering::none;
}

bool System::is_open(const AgedNode& sweep) const {
  const SystemLinks& links = plan_.links();
  if (end_ ||
      std::cmp_greater_equal(sweep.ages[0], setting_.stops.first_discarded(links.stream).load())) {
    return false;
  }
  if (is_watched_for_cuts(sweep.node) && cutter_->holds_back(sweep)) {
    return false;
  }
  constexpr Age most_items_waiting = 4;
  return (sweep.node != links.inlet || inlet_->is_ready()) &&
         (sweep.node != links.outlet || items_begun_ < items_consumed_ + most_items_waiting);
}

void System::fire_batch(const Backlog::Batch& batch, std::unique_lock<SpinLock>& lock,
                        FiringHost& host, Effects& effects) {
  const SweepPlan& plan = plan_.sweep(batch.sweep.node);
  SweepTask task{.ages = batch.sweep.ages, .instances = batch.instances};
  if (plan.shape->takes_items) {
    std::optional<Value> item = inlet_->take(effects);
    if (!item) {
      unsent_.accounts.push_back(
          {.sweep = batch.sweep, .instances = batch.instances, .is_last = true});
      return;
    }
    task.item = std::move(*item);
  }
  items_begun_ += plan.shape->gives_items ? 1 : 0;
  for (const FetchPlan& fetch : plan.fetches) {
    task.supplies.push_back(holdings_.supply(fetch, task.ages, task.instances));
  }
  ++firing_;
  if (is_watched_for_cuts(batch.sweep.node)) {
    cutter_->begin_batch(batch.sweep);
  }
  lock.unlock();
  const Clock::time_point start = setting_.now();
  const Sweeper::Result result = sweeper_.fire(batch.sweep.node, task, host, effects);
  const Clock::duration taken = setting_.now() - start;
  task.supplies.clear();
  task.item = {};
  lock.lock();
  --firing_;
  if (is_watched_for_cuts(batch.sweep.node)) {
    cutter_->end_batch();
  }
  backlog_.finish(batch, taken, result.has_failed);
  unsent_.accounts.push_back(account_for(batch, task, result));
}

Account System::account_for(const Backlog::Batch& batch, SweepTask& task,
                            const Sweeper::Result& result) {
  const SweepPlan& plan = plan_.sweep(batch.sweep.node);
  Account account{.sweep = batch.sweep,
                  .instances = batch.instances,
                  .is_last = task.is_last && plan.counted_level.has_value(),
                  .has_failed = result.has_failed};
  for (std::size_t number = 0; number < plan.stores.size() && !result.has_failed; ++number) {
    Harvest& harvest = task.harvests[number];
    for (const Piece& piece : harvest.pieces) {
      account.bytes += piece.elements.size();
    }
    for (const Chunk& chunk : harvest.chunks) {
      account.bytes += chunk.elements.size();
    }
    account.stores.push_back(store({batch.sweep, number, std::move(harvest)}, result.firing));
  }
  return account;
}

Stored System::store(SavedStore made, Stamp maker) {
  if (store_log_) {
    store_log_->add(made);
  }
  return outbox_.add(plan_.sweep(made.sweep.node).stores.at(made.store), made.sweep.ages,
                     std::move(made.harvest), maker);
}

/// A source that is told to stop, or whose stream is, cannot tell that from its end.
void System::take_in(const Account& account) {
  const auto is_made = [](const Stored& stored) {
    return stored.marks.ordinary || stored.marks.final;
  };
  const Stops& stops = setting_.stops;
  if (cutter_ && account.is_last && !account.has_failed &&
      plan_.sweep(account.sweep.node).counted_level == 0 &&
      std::ranges::none_of(account.stores, is_made) &&
      (stops.is_cancelled() || stops.is_stop_requested(plan_.links().stream))) {
    cutter_->take_back(account.sweep);
    tracker_->pause_at(account.sweep.ages[0]);
  } else {
    tracker_->take(account);
  }
}

void System::take_in(Delivery delivery) {
  const AgedNode& generation = delivery.generation;
  if (holdings_.add(generation, *plan_.array(generation.node).shape, std::move(delivery.piece))) {
    backlog_.note_arrival(generation);
  }
}

void System::take_in(const Reports& reports) {
  for (const Account& account : reports.accounts) {
    take_in(account);
  }
  if (reports.is_unread) {
    tracker_->note_unread();
  }
  ranks_ended_ += reports.has_ended ? 1 : 0;
}

/// Some of the readers of these generations have been closed.
void System::release(NodeId array, const AgeBox& ages) {
  holdings_.free(array, ages);
  outbox_.reconsider(array, ages);
  if (store_log_) {
    store_log_->forget(array, ages);
  }
}

void System::take_in(Decrees decrees, Effects& effects) {
  if (store_log_) {
    store_log_->expect(decrees.cuts);
  }
  for (const Closed& closed : decrees.closed) {
    closures_.add(closed.node, closed.ages);
    backlog_.on(closed);
    for (const FetchPlan& fetch : plan_.sweep(closed.node).fetches) {
      release(fetch.array, named_in(*fetch.access, closed.ages));
    }
  }
  for (const Admitted& admitted : decrees.admitted) {
    outbox_.on(admitted);
  }
  for (auto& [generation, measure] : decrees.measured) {
    if (holdings_.add(generation, std::move(measure))) {
      backlog_.note_arrival(generation);
      outbox_.reconsider(generation.node, box_of_ages(generation.ages));
    }
  }
  for (const Permit& permit : decrees.permits) {
    backlog_.on(permit);
  }
  if (decrees.bounds) {
    backlog_.on(*decrees.bounds);
    outbox_.forget_before(decrees.bounds->oldest);
  }
  if (decrees.end) {
    end_ = decrees.end;
    if (inlet_) {
      inlet_->close(effects);
    }
  }
}

void System::settle(Effects& effects) {
  send_deliveries(effects);
  // The tracker has no use for a part of a sweep while this rank is at work on the rest.
  const bool has_news = unsent_.is_unread || (!unsent_.accounts.empty() &&
                                              !backlog_.has_more_of(unsent_.accounts.back().sweep));
  if (has_news) {
    Reports reports = std::exchange(unsent_, {.system = unsent_.system});
    if (tracker_) {
      take_in(reports);
    } else {
      effects.letters.push_back({coordinator_rank, std::move(reports)});
    }
  }
  if (!tracker_) {
    return;
  }
  Tracker::Ruling ruling = tracker_->rule();
  if (cutter_) {
    ruling.decrees.cuts = cutter_->cuts();
    cutter_->consider(inlet_ ? inlet_->next_age() : 0, ruling.decrees.end.has_value(), effects);
  }
  carry_out(std::move(ruling), effects);
  send_deliveries(effects);
  if (ranks_ended_ == layout_.ranks() && (!cutter_ || cutter_->is_at_rest()) &&
      !std::exchange(has_finished_, true)) {
    effects.letters.push_back({coordinator_rank, Finished{plan_.links().first}});
  }
}

void System::send_deliveries(Effects& effects) {
  for (auto& [rank, delivery] : outbox_.take()) {
    if (rank == layout_.rank()) {
      take_in(std::move(delivery));
    } else {
      effects.letters.push_back({rank, std::move(delivery)});
    }
  }
}

void System::carry_out(Tracker::Ruling ruling, Effects& effects) {
  for (const Failure& failure : ruling.failures) {
    setting_.ledger.report(failure, effects);
  }
  if (ruling.is_cancelled) {
    setting_.ledger.note_cancellation();
  }
  if (is_blank(ruling.decrees)) {
    return;
  }
  ages_done_.store(ages_since_resuming(tracker_->ages_done()), std::memory_order_relaxed);
  if (ruling.decrees.end && (plan_.links().outlet == no_node || !plan_.sinks().empty())) {
    setting_.ledger.count_ages(ages_since_resuming(ruling.decrees.end->ages));
  }
  for (Rank rank = 1; rank < layout_.ranks(); ++rank) {
    effects.letters.push_back({rank, ruling.decrees});
  }
  take_in(std::move(ruling.decrees), effects);
}

void System::add_tickets(Effects& effects) {
  const NodeId node = plan_.links().first;
  const bool is_saving = cutter_ && cutter_->is_saving_kernels();
  if (end_ && firing_ == 0 && !is_saving && !std::exchange(is_finishing_, true)) {
    effects.fireable.push_back({.node = node, .step = Step::finish});
  }
  for (const Backlog::Outlook outlook = backlog_.outlook(); tickets_ < outlook.batches;
       ++tickets_) {
    effects.fireable.push_back({.node = node, .position = {.age = outlook.age}});
  }
}

}  // namespace tagflow::detail
