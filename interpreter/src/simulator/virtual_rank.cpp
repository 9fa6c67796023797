#include "simulator/virtual_rank.hpp"

#include <algorithm>
#include <utility>

#include "protocol/header.hpp"
#include "transport/backoff.hpp"

namespace tagflow::detail {
namespace {

/// The real monitor ticks at every poll, but nothing that it does then needs to be so prompt.
constexpr std::chrono::milliseconds tick_period(10);

/// On average, a message waits for half of the pause that an idle worker has come to.
Clock::duration wake_delay(Clock::duration idle) {
  return idle < Backoff::spin ? Clock::duration::zero()
                              : std::min<Clock::duration>(idle / 4, MonitorPace::brisk) / 2;
}

double slowdown_of(const Machine& machine, Rank rank) {
  return rank < std::ssize(machine.slowdowns) ? machine.slowdowns[static_cast<std::size_t>(rank)]
                                              : 1;
}

}  // namespace

VirtualRank::VirtualRank(World& world, Layout layout, const TraceSetting& trace)
    : world_(world),
      rank_(layout.rank()),
      slowdown_(slowdown_of(world.machine, rank_)),
      execution_(
          0, std::move(layout), [&world] { return world.agenda.now(); }, trace),
      workers_(static_cast<std::size_t>(own_workers(execution_.layout().cluster()))),
      monitor_pace_(execution_.layout().ranks()) {}

void VirtualRank::start() {
  monitor_pace_.hurry(world_.agenda.now());
  execution_.start(std::nullopt, effects_);
  carry_out(effects_);
  for (int worker = 0; worker < std::ssize(workers_); ++worker) {
    world_.agenda.after({}, [this, worker] { take_turn(worker); });
  }
  tick();
}

void VirtualRank::cancel() {
  execution_.cancel(effects_);
  carry_out(effects_);
}

void VirtualRank::deliver(Incoming incoming) {
  inbox_.push_back(std::move(incoming));
  const Clock::time_point now = world_.agenda.now();
  if (const std::optional<int> worker = idle_worker()) {
    const auto since = workers_[static_cast<std::size_t>(*worker)].idle_since.value_or(now);
    wake(*worker, wake_delay(now - since));
  } else if (!std::exchange(monitor_is_due_, true)) {
    const Clock::duration pause = monitor_pace_.pause(now);
    world_.agenda.after(pause - now.time_since_epoch() % pause, [this] { monitor(); });
  }
}

void VirtualRank::take_turn(int worker) {
  VirtualWorker& self = workers_[static_cast<std::size_t>(worker)];
  receive_all();
  if (overhead_ > Clock::duration::zero()) {
    wake(worker, std::exchange(overhead_, {}));
  } else if (!self.due.empty()) {
    VirtualCarrier* carrier = self.due.front();
    self.due.pop_front();
    resume(*carrier);
  } else if (std::optional<Job> job = pool_->pop()) {
    if (execution_.layout().graph()[job->instruction.node].kind != NodeKind::serial) {
      lend();
    }
    fire(std::move(job->instruction), worker);
  } else {
    self.idle_since = world_.agenda.now();
    execution_.idle(effects_);
    carry_out(effects_);
  }
}

void VirtualRank::fire(Instruction instruction, int worker) {
  if (world_.spare_carriers.empty()) {
    world_.carriers.push_back(std::make_unique<VirtualCarrier>());
    world_.spare_carriers.push_back(world_.carriers.back().get());
  }
  VirtualCarrier& carrier = *world_.spare_carriers.back();
  world_.spare_carriers.pop_back();
  carrier.load(execution_, std::move(instruction), worker);
  resume(carrier);
}

void VirtualRank::resume(VirtualCarrier& carrier) {
  using Kind = VirtualCarrier::Pause::Kind;
  const int worker = carrier.number();
  const auto [kind, duration] = carrier.resume();
  if (kind == Kind::working) {
    work(carrier, duration);
    return;
  }
  if (kind == Kind::blocked) {
    hold_worker(carrier, duration, [] {});
    return;
  }
  if (kind == Kind::waiting) {
    world_.agenda.after(duration, [this, &carrier, worker] {
      VirtualWorker& owner = workers_[static_cast<std::size_t>(worker)];
      owner.due.push_back(&carrier);
      if (owner.idle_since) {
        wake(worker, {});
      }
    });
  } else {
    carry_out(carrier.effects());
    world_.spare_carriers.push_back(&carrier);
  }
  wake(worker, world_.machine.instruction_overhead);
}

/// A kernel keeps the speed that it has at its start.
void VirtualRank::work(VirtualCarrier& carrier, Clock::duration duration) {
  std::size_t& busy_cores =
      world_.busy_cores[static_cast<std::size_t>(rank_ / world_.machine.ranks_per_host)];
  const double stretch = slowdown_ / core_speed(world_.machine, ++busy_cores);
  hold_worker(carrier, std::chrono::ceil<Clock::duration>(duration * stretch),
              [&busy_cores] { --busy_cores; });
}

void VirtualRank::hold_worker(VirtualCarrier& carrier, Clock::duration duration,
                              Agenda::Event at_end) {
  ++in_kernels_;
  world_.agenda.after(duration, [this, &carrier, at_end = std::move(at_end)] {
    --in_kernels_;
    at_end();
    resume(carrier);
  });
}

void VirtualRank::charge_for(const Parcel& parcel) {
  const std::chrono::duration<double> copying(static_cast<double>(size_of(parcel)) *
                                              world_.machine.processor_seconds_per_byte);
  overhead_ += world_.machine.message_overhead + std::chrono::ceil<Clock::duration>(copying);
}

void VirtualRank::wake(int worker, Clock::duration delay) {
  const Clock::time_point now = world_.agenda.now();
  const auto idle_since = std::exchange(workers_[static_cast<std::size_t>(worker)].idle_since, {});
  if (idle_since && now - *idle_since >= monitor_pace_.pause(now)) {
    monitor_pace_.hurry(now);
  }
  world_.agenda.after(delay, [this, worker] { take_turn(worker); });
}

std::optional<int> VirtualRank::idle_worker() const {
  const auto idle = std::ranges::find_if(
      workers_, [](const VirtualWorker& worker) { return worker.idle_since.has_value(); });
  return idle != workers_.end() ? std::optional(static_cast<int>(idle - workers_.begin()))
                                : std::nullopt;
}

void VirtualRank::add_fireable(Instruction instruction) {
  pool_->push({.run = nullptr, .instruction = std::move(instruction)});
  if (const std::optional<int> worker = idle_worker()) {
    wake(*worker, {});
  }
}

void VirtualRank::monitor() {
  monitor_is_due_ = false;
  receive_all();
  lend_if_all_are_busy();
}

void VirtualRank::tick() {
  execution_.tick(effects_);
  carry_out(effects_);
  lend_if_all_are_busy();
  world_.agenda.after(tick_period, [this] { tick(); });
}

void VirtualRank::lend_if_all_are_busy() {
  if (in_kernels_ == std::ssize(workers_)) {
    lend();
  }
}

void VirtualRank::receive_all() {
  for (const Incoming& incoming : std::exchange(inbox_, {})) {
    charge_for(incoming.parcel);
    ParcelReader reader(incoming.parcel);
    if (const Header header = read_header(reader); !outcome_) {
      execution_.receive(incoming, header, reader, effects_);
      carry_out(effects_);
    }
  }
}

void VirtualRank::lend() {
  const JobFilter may_go = [this](const Job& job) {
    return execution_.is_worth_lending(job.instruction, world_.agenda.now());
  };
  while (execution_.has_borrower()) {
    std::vector<Instruction> surplus = pool_->take_surplus(may_go);
    if (surplus.empty()) {
      return;
    }
    execution_.lend(std::move(surplus), effects_);
    carry_out(effects_);
  }
}

void VirtualRank::carry_out(Effects& effects) {
  for (AddressedParcel& addressed : std::exchange(effects.parcels, {})) {
    charge_for(addressed.parcel);
    world_.network.send(rank_, addressed.to, std::move(addressed.parcel), overhead_);
  }
  for (Instruction& instruction : std::exchange(effects.fireable, {})) {
    if (world_.machine.jitter == Clock::duration::zero()) {
      add_fireable(std::move(instruction));
    } else {
      // An event must be copyable.
      const auto held = std::make_shared<Instruction>(std::move(instruction));
      world_.agenda.after(world_.network.jitter(),
                          [this, held] { add_fireable(std::move(*held)); });
    }
  }
  std::ranges::move(std::exchange(effects.notices, {}), std::back_inserter(world_.notices));
  if (effects.outcome) {
    outcome_ = std::exchange(effects.outcome, std::nullopt);
    ++world_.ranks_done;
  }
}

}  // namespace tagflow::detail
