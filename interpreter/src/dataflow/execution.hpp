#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "arrays/systems.hpp"
#include "dataflow/firing/stepper.hpp"
#include "dataflow/heads/heads.hpp"
#include "dataflow/recorder.hpp"
#include "dataflow/routing/lending.hpp"
#include "dataflow/trace_shipper.hpp"
#include "dataflow/work_count.hpp"
#include "groups/meter.hpp"
#include "inspection/dumps.hpp"
#include "inspection/verifier.hpp"
#include "protocol/coordinator.hpp"
#include "protocol/header.hpp"
#include "transport/transport.hpp"

namespace tagflow::detail {

/// One run on one rank: events go in, and Effects come out.
///
/// It has no thread or transport, and is told the time. A driver fires the instructions and
/// delivers the parcels, in any order and from any number of threads, until an Outcome appears.
class Execution {
 public:
  Execution(std::uint64_t run, Layout layout, TimeSource now, FairShare& fair_share,
            const TraceSetting& trace);

  /// The first event. With a `refusal`, the run fails on every rank before it begins.
  void start(const std::optional<Failure>& refusal, Effects& effects);

  /// Uses `instruction` up. One that `is_fused` comes straight after another on this thread.
  void fire(Instruction& instruction, FiringHost& host, Effects& effects, bool is_fused = false);

  /// `reader` stands just after the `header` of `incoming`.
  void receive(const Incoming& incoming, const Header& header, ParcelReader& reader,
               Effects& effects);

  void cancel(Effects& effects);
  /// Has rank 0 tell the user what all ranks are doing.
  void request_status(Effects& effects);

  /// A worker has found nothing to fire.
  void idle(Effects& effects);

  /// To be called every few milliseconds.
  void tick(Effects& effects);
  /// The time of an alarm has come.
  void ring(Effects& effects);
  /// The host program has pushed to a hosted source, or pulled from a hosted sink.
  void hear_host(Effects& effects);

  /// Null unless the instruction must wait for its turn by share and deadline.
  const FairShare::Account* account_of(const Instruction& instruction) const {
    return meter_ ? &meter_->account_of(instruction.node) : nullptr;
  }

  /// Whether the worker that has made `instruction` fireable had best go straight on with it: it
  /// is over before another could be woken for what waits meanwhile.
  bool is_fusible(const Instruction& instruction) const {
    return layout_.cluster().fusion && !starts_walk(layout_.plan(instruction.node)) &&
           instruction.urgency != Urgency::last && instruction.step == Step::fire &&
           timings_.is_within(Timings::moment, instruction.node, instruction.items);
  }

  /// Whether a thread that is no worker may fire `instruction`, and will be done within `time`.
  bool suits_guest(const Instruction& instruction, Clock::duration time) const {
    const NodePlan& plan = layout_.plan(instruction.node);
    // On a worker, a hosted sink wakes the host, and so may seem slow for as long as it stays
    // there.
    return !meter_ && plan.action != Action::sweep && instruction.step == Step::fire &&
           (plan.is_hosted || timings_.is_within(time, instruction.node, instruction.items));
  }

  // While there is a borrower, the driver passes on instructions that no worker is free for.

  bool has_borrower() const noexcept { return lending_.has_borrower(); }
  bool is_worth_lending(const Instruction& instruction, Clock::time_point now) {
    return lending_.is_worth_lending(instruction, now);
  }
  void lend(std::vector<Instruction> instructions, Effects& effects);

  const Layout& layout() const noexcept { return layout_; }
  Advance advance() const;
  /// Null unless the option is set.
  const Dumps* dumps() const noexcept { return dumps_.get(); }

 private:
  /// Delivers the letters, and then counts what the event has begun, and the `ended` instructions
  /// or messages that it dealt with.
  void settle(std::uint64_t ended, Effects& effects);
  /// Handles those for this rank, and those that they cause, and packs the others. Returns how much
  /// work `effects` then holds.
  std::uint64_t deliver_letters(Effects& effects);
  /// First sends on what any head or system that is in a call has left behind.
  void rescue_and_settle(Effects& effects);

  void fire_untraced(Instruction& instruction, FiringHost& host, Effects& effects);
  void fire_metered(Instruction& instruction, FiringHost& host, Effects& effects);
  void act(Instruction& instruction, FiringHost& host, Effects& effects);
  void borrow_for_idle_groups(Effects& effects);
  Tally make_tally() const;
  void take_in(Rank sender, const Message& message, ParcelReader& reader, Effects& effects);

  void handle(Rank sender, const Message& message, Effects& effects);

  void on(Rank sender, const Begin& begin, Effects& effects);
  void on(Rank sender, const Start& start, Effects& effects);
  void on(Rank sender, const Balance& balance, Effects& effects);
  void on(Rank sender, const Consumed& consumed, Effects& effects);
  void on(Rank sender, const Delivery& delivery, Effects& effects);
  void on(Rank sender, const Horizon& horizon, Effects& effects);
  void on(Rank sender, const Stop& stop, Effects& effects);
  void on(Rank sender, const Cancel& cancel, Effects& effects);
  void on(Rank sender, const Probe& probe, Effects& effects);
  void on(Rank sender, const SaveRequest& request, Effects& effects);
  void on(Rank sender, const Recheck& recheck, Effects& effects);
  void on(Rank sender, const StatusQuery& query, Effects& effects);
  void on(Rank sender, const Tally& tally, Effects& effects);
  void on(Rank sender, const Close& close, Effects& effects);
  void on(Rank sender, const Departure& departure, Effects& effects);

  template <class Request>
  void coordinate(Rank sender, const Request& request, Effects& effects);

  Layout layout_;
  TimeSource now_;
  Stops stops_;
  Ledger ledger_;
  RunningKernels running_;
  Timings timings_;
  /// Null unless the run is traced, and the second unless that is to a file.
  std::unique_ptr<Recorder> recorder_;
  std::unique_ptr<TraceShipper> shipper_;
  /// Both are null unless the layout has deadlines.
  std::unique_ptr<Deadlines> deadlines_;
  std::unique_ptr<Races> races_;
  FairShare& fair_share_;
  /// Null unless it is metered.
  std::unique_ptr<Meter> meter_;
  /// Each is null unless its option is set, like the saver.
  std::unique_ptr<Dumps> dumps_;
  std::unique_ptr<Verifier> verifier_;
  CallSetting call_setting_;
  Lifecycle lifecycle_;
  std::unique_ptr<Saver> saver_;
  Matcher matcher_;
  Brakes brakes_;
  Packer packer_;
  Borrowing borrowing_;
  Router router_;
  Lending lending_;
  Heads heads_;
  Stepper stepper_;
  Systems systems_;
  std::atomic<bool> cancelled_ = false;

  WorkCount work_;

  std::mutex coordinator_mutex_;
  /// Only rank 0's is ever spoken to.
  Coordinator coordinator_;
};

}  // namespace tagflow::detail
