#include "runtime/dispatcher.hpp"

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <utility>

#include "runtime/calling_thread.hpp"
#include "text/standard_streams.hpp"
#include "transport/backoff.hpp"
#include "workers/kernel_thread.hpp"

namespace tagflow::detail {
namespace {

/// Call it inside a `catch` block. With its header lost, a message cannot even be told to its run,
/// and some rank would wait for it for ever. The launcher ends the other ranks.
[[noreturn]] void give_up_on_message(Rank rank) {
  tell_user("rank " + std::to_string(rank) +
            " cannot take in a message, and ends the job: " + current_exception_message());
  flush_standard_streams();
  std::_Exit(EXIT_FAILURE);
}

/// After so many fused instructions, a worker looks for messages and for older work.
constexpr int most_fused = 64;

/// Gives the job a handle on its run whose count only this thread is likely to touch.
void adopt(Job& job, int thread) {
  if (std::exchange(job.handle_owner, thread) != thread) {
    using Handle = std::shared_ptr<ActiveRun>;
    const auto own =
        std::allocate_shared<Handle>(PoolAllocator<Handle>(), job.run->shared_from_this());
    job.run = Handle(own, own->get());
  }
}

/// Moves the most urgent of the new instructions to `next`, if it is to be fused.
bool take_fusible(const Execution& execution, Effects& effects, Instruction& next) {
  // Other ranks may be waiting for parcels, and other workers for a share of many instructions.
  constexpr std::size_t few = 3;
  if (effects.fireable.empty() || effects.fireable.size() > few || !effects.parcels.empty()) {
    return false;
  }
  const auto best = std::ranges::min_element(effects.fireable, precedes);
  if (!execution.is_fusible(*best)) {
    return false;
  }
  next = std::move(*best);
  effects.fireable.erase(best);
  return true;
}

/// Fires a module's instructions on the thread that has called it, for as long as that is quicker
/// than to wake workers for them.
void fire_as_guest(Execution& execution, Effects& effects) {
  CallingThread self(execution.layout().cluster().threads - 1);
  const KernelThread marked;
  auto& fireable = effects.fireable;
  const auto is_quick = [&](const Instruction& instruction) {
    return execution.suits_guest(instruction,
                                 fireable.size() == 1 ? Timings::grain : Timings::moment);
  };
  for (int steps = 0; steps < most_fused && !fireable.empty() && effects.parcels.empty() &&
                      std::ranges::all_of(fireable, is_quick);
       ++steps) {
    const auto best = std::ranges::min_element(fireable, precedes);
    Instruction next = std::move(*best);
    fireable.erase(best);
    execution.fire(next, self, effects, steps > 0);
  }
}

Job job_of(const std::shared_ptr<ActiveRun>& run, Instruction&& instruction, int handle_owner) {
  const FairShare::Account* account = run->execution().account_of(instruction);
  return {run, std::move(instruction), handle_owner, static_cast<std::uint32_t>(run->number()),
          account};
}

}  // namespace

Dispatcher::Dispatcher(std::shared_ptr<Transport> transport, int threads)
    : network_(std::move(transport)),
      any_thread_may_poll_(network_.transport().allows_any_thread()),
      scheduler_(threads) {}

Dispatcher::~Dispatcher() {
  Transport& transport = network_.transport();
  const Parcel departure = pack_header({.run = runs_.started(), .message = Departure{}});
  for (Rank rank = 0; rank < transport.ranks(); ++rank) {
    // Before a run begins, the coordinator waits for everyone, and everyone else for it alone.
    if ((rank == coordinator_rank) != (transport.rank() == coordinator_rank)) {
      transport.send(std::make_unique<Outgoing>(Outgoing{rank, departure, nullptr}));
    }
  }
  transport.drain();
}

void Dispatcher::start(const std::shared_ptr<ActiveRun>& run,
                       const std::optional<Failure>& refusal) {
  const std::vector<Incoming> early = runs_.add(run);
  Effects effects;
  run->execution().start(refusal, effects);
  carry_out(run, std::nullopt, effects);
  for (const Incoming& incoming : early) {
    ParcelReader reader(incoming.parcel);
    run->execution().receive(incoming, read_header(reader), reader, effects);
    carry_out(run, std::nullopt, effects);
  }
}

void Dispatcher::cancel(const std::shared_ptr<ActiveRun>& run) {
  Effects effects;
  run->execution().cancel(effects);
  carry_out(run, std::nullopt, effects);
}

void Dispatcher::request_status(const std::shared_ptr<ActiveRun>& run) {
  Effects effects;
  run->execution().request_status(effects);
  carry_out(run, std::nullopt, effects);
}

void Dispatcher::tick(const std::shared_ptr<ActiveRun>& run) {
  Effects effects;
  run->execution().tick(effects);
  carry_out(run, std::nullopt, effects);
}

void Dispatcher::hear_host(const std::shared_ptr<ActiveRun>& run, Guest guest) {
  Effects effects;
  run->execution().hear_host(effects);
  if (guest == Guest::works) {
    fire_as_guest(run->execution(), effects);
  }
  const bool has_parcels = !effects.parcels.empty();
  carry_out(run, std::nullopt, effects);
  if (has_parcels) {
    // A worker is needed to send them, and to look out for the answers.
    scheduler_.wake_one();
  }
}

bool Dispatcher::fire_in_sequence() {
  const std::scoped_lock lock(sequence_);
  CallingThread self(0);
  std::optional<Job> job = scheduler_.take(self.number());
  if (!job) {
    return false;
  }
  const KernelThread marked;
  Effects effects;
  fire(std::move(*job), self, effects);
  return true;
}

void Dispatcher::fire(Job&& job, FiringHost& host, Effects& effects) {
  const int thread = host.number();
  adopt(job, thread);
  // Only now that this worker has its job is the rest a surplus. A serial step is often over at
  // once, and if it is not, the monitor lends.
  Execution& execution = job.run->execution();
  if (execution.has_borrower() && !is_serial(execution.layout().plan(job.instruction.node))) {
    lend(job.run, thread, effects);
    if (network_.has_posted()) {
      poll(host, effects);
      scheduler_.share();
    }
  }
  for (int steps = 1;; ++steps) {
    execution.fire(job.instruction, host, effects, steps > 1);
    if (steps == most_fused || !take_fusible(execution, effects, job.instruction)) {
      break;
    }
    schedule(job, thread, effects);
  }
  schedule(job, thread, effects);
  carry_out(job.run, thread, effects);
}

void Dispatcher::schedule(const Job& cause, int thread, Effects& effects) {
  // A pool takes them fastest with the most urgent last.
  for (Instruction& instruction : effects.fireable | std::views::reverse) {
    scheduler_.push(thread, job_of(cause.run, std::move(instruction), thread));
  }
  effects.fireable.clear();
}

bool Dispatcher::poll(const FiringHost& host, Effects& effects) {
  ring(host.number(), effects);
  return any_thread_may_poll_ && exchange_parcels(host.number(), effects);
}

void Dispatcher::ring_from_outside() {
  Effects effects;
  ring(std::nullopt, effects);
}

void Dispatcher::ring(PoolNumber pool, Effects& effects) {
  if (!alarms_.is_due()) {
    return;
  }
  for (const std::shared_ptr<ActiveRun>& run : alarms_.take_due()) {
    run->execution().ring(effects);
    carry_out(run, pool, effects);
  }
}

void Dispatcher::set_alarms(const std::shared_ptr<ActiveRun>& run, Effects& effects) {
  for (const Clock::time_point time : effects.alarms) {
    // A job's own handle would expire with that job.
    alarms_.set(time, run->weak_from_this());
  }
  effects.alarms.clear();
  // This thread may be in a long kernel by then.
  if (scheduler_.has_sleepers()) {
    scheduler_.wake_one();
  }
}

void Dispatcher::idle(const FiringHost& host, Effects& effects) {
  for (const std::shared_ptr<ActiveRun>& run : runs_.active()) {
    run->execution().idle(effects);
    carry_out(run, host.number(), effects);
  }
  if (network_.has_posted()) {
    poll(host, effects);
  }
}

void Dispatcher::run_dry(const FiringHost& host, Effects& effects) {
  if (network_.is_live()) {
    idle(host, effects);
  }
}

bool Dispatcher::poll_from_outside() {
  Effects effects;
  const bool any_arrived = exchange_parcels(std::nullopt, effects);
  for (const std::shared_ptr<ActiveRun>& run : runs_.active()) {
    lend(run, std::nullopt, effects);
  }
  return (network_.has_posted() && exchange_parcels(std::nullopt, effects)) || any_arrived;
}

void Dispatcher::lend(const std::shared_ptr<ActiveRun>& run, PoolNumber pool, Effects& effects) {
  Execution& execution = run->execution();
  if (!execution.has_borrower() || !scheduler_.has_surplus()) {
    return;
  }
  const Clock::time_point now = Clock::now();
  if (now < next_search_.load(std::memory_order_relaxed)) {
    return;
  }
  const JobFilter may_go = [&](const Job& job) {
    return job.run == run && execution.is_worth_lending(job.instruction, now);
  };
  while (execution.has_borrower()) {
    std::vector<Instruction> surplus = scheduler_.take_surplus(may_go);
    if (surplus.empty()) {
      // A search takes as long as the pools are full, and must leave most of the time for work.
      next_search_.store(now + 32 * (Clock::now() - now), std::memory_order_relaxed);
      return;
    }
    execution.lend(std::move(surplus), effects);
    carry_out(run, pool, effects);
  }
}

std::optional<Clock::duration> Dispatcher::limit_sleep(Clock::duration pause) const {
  const std::optional<Clock::duration> limit = pause_between_polls(pause);
  const Clock::time_point alarm = alarms_.next();
  return alarm == never ? limit
                        : std::min(alarm - Clock::now(), limit.value_or(Clock::duration::max()));
}

std::optional<Clock::duration> Dispatcher::pause_between_polls(Clock::duration pause) const {
  if (!any_thread_may_poll_ || !network_.is_live()) {
    return std::nullopt;
  }
  if (network_.is_transferring()) {
    return std::min(pause, Backoff::spin);
  }
  // From here on the monitor polls often enough, and one thread doing so is cheaper than all.
  return pause < Backoff::longest_pause ? std::optional(pause) : std::nullopt;
}

bool Dispatcher::exchange_parcels(PoolNumber pool, Effects& effects) {
  if (!network_.is_live()) {
    return false;
  }
  bool any_arrived = false;
  // A delivery may call for a reply, which must not wait for the end of the next kernel.
  while (true) {
    Traffic traffic;
    try {
      network_.poll(traffic);
      for (const Incoming& incoming : traffic.arrived) {
        deliver(incoming, pool, effects);
      }
    } catch (...) {
      give_up_on_message(network_.transport().rank());
    }
    any_arrived = any_arrived || !traffic.arrived.empty();
    if (traffic.arrived.empty() || !network_.has_posted()) {
      return any_arrived;
    }
  }
}

void Dispatcher::deliver(const Incoming& incoming, PoolNumber pool, Effects& effects) {
  ParcelReader reader(incoming.parcel);
  const Header header = read_header(reader);
  for (const std::shared_ptr<ActiveRun>& run : runs_.recipients(header, incoming)) {
    run->execution().receive(incoming, header, reader, effects);
    carry_out(run, pool, effects);
  }
}

void Dispatcher::carry_out(const std::shared_ptr<ActiveRun>& run, PoolNumber pool,
                           Effects& effects) {
  for (AddressedParcel& addressed : effects.parcels) {
    network_.post({.to = addressed.to, .parcel = std::move(addressed.parcel), .sender = run});
  }
  effects.parcels.clear();

  for (Instruction& instruction : effects.fireable) {
    Job job = job_of(run, std::move(instruction), -1);
    if (pool) {
      scheduler_.push(*pool, std::move(job));
    } else {
      scheduler_.post(std::move(job));
    }
  }
  effects.fireable.clear();

  if (!effects.alarms.empty()) {
    set_alarms(run, effects);
  }

  for (const std::string& notice : effects.notices) {
    tell_user(notice);
  }
  effects.notices.clear();

  if (effects.outcome) {
    run->conclude(std::move(*effects.outcome));
    effects.outcome.reset();
    runs_.remove(run->number());
  }
}

}  // namespace tagflow::detail
