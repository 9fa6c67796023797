#include "simulator/virtual_rank.hpp"

#include <algorithm>
#include <functional>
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

template <class Trait>
Trait trait_of(Rank rank, const std::vector<Trait>& listed, Trait usual) {
  return rank < std::ssize(listed) ? listed[static_cast<std::size_t>(rank)] : usual;
}

}  // namespace

VirtualRank::VirtualRank(World& world, Rank rank)
    : world_(world),
      rank_(rank),
      slowdown_(trait_of(rank, world.machine.slowdowns, 1.0)),
      clock_error_(trait_of(rank, world.machine.clock_errors, {})),
      workers_(static_cast<std::size_t>(trait_of(rank, world.machine.workers, 1))),
      monitor_pace_(static_cast<int>(world.machine.workers.size())) {}

Clock::time_point VirtualRank::local_time() const {
  const Clock::time_point now = world_.agenda.now();
  return now + clock_error_.offset + scaled(now.time_since_epoch(), clock_error_.drift);
}

template <class Event>
void VirtualRank::tell_all_runs(Event event) {
  for (std::uint32_t run = 0; run < runs_.size(); ++run) {
    if (!runs_[run].outcome) {
      std::invoke(event, *runs_[run].execution, effects_);
      carry_out(run, effects_);
    }
  }
}

void VirtualRank::start(Layout layout, const TraceSetting& trace) {
  const auto run = static_cast<std::uint32_t>(runs_.size());
  const std::optional<std::string> objection =
      fair_share_.find_objection(layout.structure().groups);
  runs_.push_back({std::make_unique<Execution>(
      run, std::move(layout), [this] { return local_time(); }, fair_share_, trace)});
  monitor_pace_.hurry(world_.agenda.now());
  runs_[run].execution->start(objection ? std::optional(refusal(*objection)) : std::nullopt,
                              effects_);
  carry_out(run, effects_);
  if (run > 0) {
    return;
  }
  for (int worker = 0; worker < std::ssize(workers_); ++worker) {
    world_.agenda.after({}, [this, worker] { take_turn(worker); });
  }
  tick();
}

void VirtualRank::cancel(std::uint32_t run) {
  runs_[run].execution->cancel(effects_);
  carry_out(run, effects_);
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
  } else if (std::optional<Job> job = take_job()) {
    const Layout& layout = runs_[job->run_number].execution->layout();
    if (layout.graph()[job->instruction.node].kind != NodeKind::serial) {
      lend(job->run_number);
    }
    fire(std::move(*job), worker);
  } else {
    self.idle_since = world_.agenda.now();
    tell_all_runs(&Execution::idle);
  }
}

std::optional<Job> VirtualRank::take_job() {
  std::optional<Job> job = group_pools_.pop(!pool_->empty());
  return job ? std::move(job) : pool_->pop();
}

void VirtualRank::fire(Job job, int worker) {
  if (world_.spare_carriers.empty()) {
    world_.carriers.push_back(std::make_unique<VirtualCarrier>());
    world_.spare_carriers.push_back(world_.carriers.back().get());
  }
  VirtualCarrier& carrier = *world_.spare_carriers.back();
  world_.spare_carriers.pop_back();
  Execution& execution = *runs_[job.run_number].execution;
  carrier.load(execution, std::move(job), worker);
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
    carry_out(carrier.run_number(), carrier.effects());
    world_.spare_carriers.push_back(&carrier);
  }
  wake(worker, world_.machine.instruction_overhead);
}

/// A kernel keeps the speed that it has at its start.
void VirtualRank::work(VirtualCarrier& carrier, Clock::duration duration) {
  std::size_t& busy_cores =
      world_.busy_cores[static_cast<std::size_t>(rank_ / world_.machine.ranks_per_host)];
  const double stretch = slowdown_ / core_speed(world_.machine, ++busy_cores);
  const auto stretched = std::chrono::ceil<Clock::duration>(duration * stretch);
  carrier.add_processor_time(stretched);
  hold_worker(carrier, stretched, [&busy_cores] { --busy_cores; });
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

void VirtualRank::add_fireable(std::uint32_t run, Instruction instruction) {
  const FairShare::Account* account = runs_[run].execution->account_of(instruction);
  Job job{
      .run = nullptr, .instruction = std::move(instruction), .run_number = run, .account = account};
  if (account != nullptr) {
    group_pools_.push(std::move(job));
  } else {
    pool_->push(std::move(job));
  }
  if (const std::optional<int> worker = idle_worker()) {
    wake(*worker, {});
  }
}

void VirtualRank::set_alarm(std::uint32_t run, Clock::time_point local) {
  const Clock::duration delay = scaled(local - local_time(), 1 / (1 + clock_error_.drift));
  // Rounding must not have it ring early.
  world_.agenda.after(delay + Clock::duration(2), [this, run] {
    if (!runs_[run].outcome) {
      runs_[run].execution->ring(effects_);
      carry_out(run, effects_);
    }
  });
}

void VirtualRank::monitor() {
  monitor_is_due_ = false;
  receive_all();
  lend_if_all_are_busy();
}

void VirtualRank::tick() {
  tell_all_runs(&Execution::tick);
  lend_if_all_are_busy();
  world_.agenda.after(tick_period, [this] { tick(); });
}

void VirtualRank::lend_if_all_are_busy() {
  for (std::uint32_t run = 0; run < runs_.size() && in_kernels_ == std::ssize(workers_); ++run) {
    lend(run);
  }
}

void VirtualRank::receive_all() {
  for (const Incoming& incoming : std::exchange(inbox_, {})) {
    charge_for(incoming.parcel);
    ParcelReader reader(incoming.parcel);
    const Header header = read_header(reader);
    if (const auto run = static_cast<std::uint32_t>(header.run); !runs_[run].outcome) {
      runs_[run].execution->receive(incoming, header, reader, effects_);
      carry_out(run, effects_);
    }
  }
}

void VirtualRank::lend(std::uint32_t run) {
  Execution& execution = *runs_[run].execution;
  const JobFilter may_go = [&](const Job& job) {
    return job.run_number == run && execution.is_worth_lending(job.instruction, local_time());
  };
  while (execution.has_borrower()) {
    std::vector<Instruction> surplus = execution.layout().is_metered()
                                           ? group_pools_.take_surplus(may_go)
                                           : pool_->take_surplus(may_go);
    if (surplus.empty()) {
      return;
    }
    execution.lend(std::move(surplus), effects_);
    carry_out(run, effects_);
  }
}

void VirtualRank::carry_out(std::uint32_t run, Effects& effects) {
  for (AddressedParcel& addressed : std::exchange(effects.parcels, {})) {
    charge_for(addressed.parcel);
    world_.network.send(rank_, addressed.to, std::move(addressed.parcel), overhead_);
  }
  for (Instruction& instruction : std::exchange(effects.fireable, {})) {
    if (world_.machine.jitter == Clock::duration::zero()) {
      add_fireable(run, std::move(instruction));
    } else {
      // An event must be copyable.
      const auto held = std::make_shared<Instruction>(std::move(instruction));
      world_.agenda.after(world_.network.jitter(),
                          [this, run, held] { add_fireable(run, std::move(*held)); });
    }
  }
  for (const Clock::time_point alarm : std::exchange(effects.alarms, {})) {
    set_alarm(run, alarm);
  }
  std::ranges::move(std::exchange(effects.notices, {}), std::back_inserter(world_.notices));
  if (effects.outcome) {
    runs_[run].outcome = std::exchange(effects.outcome, std::nullopt);
    ++world_.ranks_done[run];
  }
}

}  // namespace tagflow::detail
