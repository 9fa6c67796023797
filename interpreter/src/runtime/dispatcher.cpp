#include "runtime/dispatcher.hpp"

#include <cstdlib>
#include <utility>

#include "runtime/standard_streams.hpp"
#include "transport/backoff.hpp"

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
    run->execution().receive(incoming.from, read_header(reader).message, reader, effects);
    carry_out(run, std::nullopt, effects);
  }
}

void Dispatcher::cancel(const std::shared_ptr<ActiveRun>& run) {
  Effects effects;
  run->execution().cancel(effects);
  carry_out(run, std::nullopt, effects);
}

void Dispatcher::tick(const std::shared_ptr<ActiveRun>& run) {
  Effects effects;
  run->execution().tick(effects);
  carry_out(run, std::nullopt, effects);
}

void Dispatcher::fire(Job job, FiringHost& host, Effects& effects) {
  // Only now that this worker has its job is the rest a surplus. A serial step is often over at
  // once, and if it is not, the monitor lends.
  const Execution& execution = job.run->execution();
  if (execution.has_borrower() &&
      execution.layout().graph()[job.instruction.node].kind != NodeKind::serial) {
    lend(job.run, host.number(), effects);
    if (network_.has_posted()) {
      poll(host, effects);
      scheduler_.share();
    }
  }
  job.run->execution().fire(std::move(job.instruction), host, effects);
  carry_out(job.run, host.number(), effects);
}

bool Dispatcher::poll(const FiringHost& host, Effects& effects) {
  return any_thread_may_poll_ && exchange_parcels(host.number(), effects);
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
  const JobFilter may_go = [&](Job& job) {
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
    run->execution().receive(incoming.from, header.message, reader, effects);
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
    const Node& node = run->execution().layout().graph()[instruction.node];
    Job job{run, std::move(instruction), is_open_ended(node) || is_sink(node)};
    if (pool) {
      scheduler_.push(*pool, std::move(job));
    } else {
      scheduler_.post(std::move(job));
    }
  }
  effects.fireable.clear();

  for (const std::string& notice : effects.notices) {
    tell_user(notice);
  }
  effects.notices.clear();

  if (std::optional<Outcome> outcome = std::exchange(effects.outcome, std::nullopt)) {
    run->conclude(std::move(*outcome));
    runs_.remove(run->number());
  }
}

}  // namespace tagflow::detail
