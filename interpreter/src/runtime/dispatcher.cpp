#include "runtime/dispatcher.hpp"

#include <utility>

#include "transport/backoff.hpp"

namespace tagflow::detail {

Dispatcher::Dispatcher(std::shared_ptr<Transport> transport, int threads)
    : network_(std::move(transport)),
      any_thread_may_poll_(network_.transport().allows_any_thread()),
      scheduler_(threads) {}

Dispatcher::~Dispatcher() {
  Transport& transport = network_.transport();
  const Parcel departure = pack(Header{.run = runs_.started(), .message = Departure{}});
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
    Header header;
    reader(header);
    run->execution().receive(incoming.from, header.message, reader, effects);
    carry_out(run, std::nullopt, effects);
  }
}

void Dispatcher::cancel(const std::shared_ptr<ActiveRun>& run) {
  Effects effects;
  run->execution().cancel(effects);
  carry_out(run, std::nullopt, effects);
}

void Dispatcher::fire(Job job, FiringHost& host, Effects& effects) {
  job.run->execution().fire(std::move(job.instruction), host, effects);
  carry_out(job.run, host.number(), effects);
}

bool Dispatcher::poll(const FiringHost& host, Effects& effects) {
  return any_thread_may_poll_ && exchange_parcels(host.number(), effects);
}

bool Dispatcher::poll_from_outside() {
  Effects effects;
  return exchange_parcels(std::nullopt, effects);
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
    network_.poll(traffic);
    for (const Incoming& incoming : traffic.arrived) {
      deliver(incoming, pool, effects);
    }
    any_arrived = any_arrived || !traffic.arrived.empty();
    if (traffic.arrived.empty() || !network_.has_posted()) {
      return any_arrived;
    }
  }
}

void Dispatcher::deliver(const Incoming& incoming, PoolNumber pool, Effects& effects) {
  ParcelReader reader(incoming.parcel);
  Header header;
  reader(header);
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
    Job job{run, std::move(instruction), is_source(node) || is_sink(node)};
    if (pool) {
      scheduler_.push(*pool, std::move(job));
    } else {
      scheduler_.post(std::move(job));
    }
  }
  effects.fireable.clear();

  if (std::optional<Outcome> outcome = std::exchange(effects.outcome, std::nullopt)) {
    run->conclude(std::move(*outcome));
    runs_.remove(run->number());
  }
}

}  // namespace tagflow::detail
