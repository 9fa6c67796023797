#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "arrays/cutter.hpp"
#include "arrays/rank/backlog.hpp"
#include "arrays/rank/holdings.hpp"
#include "arrays/rank/inlet.hpp"
#include "arrays/rank/outbox.hpp"
#include "arrays/rank/store_log.hpp"
#include "arrays/rank/sweeper.hpp"
#include "arrays/tracker/tracker.hpp"
#include "dataflow/matching/matcher.hpp"
#include "spin_lock.hpp"

namespace tagflow::detail {

/// One system of arrays on one rank, and on rank 0 its tracker too. Thread-safe.
///
/// Its instructions are tickets. They go through the pools like any other, and only the worker that
/// has one finds out which instances it is for.
class System final : public Intake {
 public:
  /// `saver` is null unless the run is checkpointed.
  System(const CallSetting& setting, const SystemLinks& links, Lifecycle& lifecycle, Router& router,
         Saver* saver);

  void begin(Effects& effects);
  void fire(const Instruction& ticket, FiringHost& host, Effects& effects);

  void offer(Batch&& items, Effects& effects) override;
  void offer_end(Age ages, Effects& effects) override;

  void on(const Delivery& delivery, Effects& effects);
  void on(const Reports& reports, Effects& effects);
  void on(const Decrees& decrees, Effects& effects);
  void on(const Consumed& consumed, Effects& effects);
  void on(const SaveRequest& request, Effects& effects);
  void on(const StoreRequest& request, Effects& effects);
  void on(const StoreReply& reply, Effects& effects);
  /// Its stream has failed.
  void stop(Effects& effects);
  void cancel(Effects& effects);

  /// Whether a worker is in one of its kernels, and may have left work without a ticket.
  bool is_firing() const noexcept { return firing_.load(std::memory_order_relaxed) > 0; }
  void issue_tickets(Effects& effects);

  /// Zero but on rank 0.
  Age ages_done() const noexcept { return ages_done_.load(std::memory_order_relaxed); }

 private:
  template <class Event>
  void handle(Effects& effects, Event event);
  Age ages_since_resuming(Age ages) const;
  bool is_watched_for_cuts(NodeId sweep) const;
  bool is_open(const AgedNode& sweep) const;
  void fire_batch(const Backlog::Batch& batch, std::unique_lock<SpinLock>& lock, FiringHost& host,
                  Effects& effects);
  Account account_for(const Backlog::Batch& batch, SweepTask& task, const Sweeper::Result& result);
  Stored store(SavedStore made, Stamp maker);
  void take_in(const Account& account);
  void take_in(Delivery delivery);
  void take_in(const Reports& reports);
  void release(NodeId array, const AgeBox& ages);
  void take_in(Decrees decrees, Effects& effects);
  /// Carries out all that follows from an event, but for tickets.
  void settle(Effects& effects);
  void send_deliveries(Effects& effects);
  void carry_out(Tracker::Ruling ruling, Effects& effects);
  void add_tickets(Effects& effects);

  const CallSetting& setting_;
  const Layout& layout_;
  SystemPlan plan_;
  Shares shares_;
  Sweeper sweeper_;
  /// Empty unless the run is resumed.
  const ArrayState& resumed_;
  std::atomic<int> firing_ = 0;
  std::atomic<Age> ages_done_ = 0;

  SpinLock mutex_;
  Closures closures_;
  Holdings holdings_;
  Outbox outbox_;
  Backlog backlog_;
  /// Each is null unless it is on this rank.
  std::unique_ptr<Inlet> inlet_;
  std::unique_ptr<Tracker> tracker_;
  /// Null unless the run is checkpointed, and the second unless this is rank 0.
  std::unique_ptr<StoreLog> store_log_;
  std::unique_ptr<Cutter> cutter_;
  Reports unsent_;
  /// The items that it has given and that have not been taken yet hold back the next.
  Age items_begun_ = sweeper_.items_given();
  Age items_consumed_ = items_begun_;
  int tickets_ = 0;
  std::optional<SystemEnd> end_;
  bool is_finishing_ = false;
  int ranks_ended_ = 0;
  bool has_finished_ = false;
};

}  // namespace tagflow::detail
