#include "simulator/simulation.hpp"

#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <deque>
#include <utility>

#include "dataflow/report.hpp"
#include "simulator/virtual_rank.hpp"
#include "trace/run_records.hpp"
#include "workers/kernel_thread.hpp"

namespace tagflow::detail {
namespace {

/// That of the simulation which this thread has begun last.
thread_local const Agenda* running_agenda = nullptr;

/// The clocks of a simulation's ranks, and the first and last blocks of its trace, if it has one.
class VirtualTracing {
 public:
  VirtualTracing(const std::optional<SimulatedTrace>& trace, const Layout& layout,
                 const Agenda& agenda) {
    if (!trace) {
      return;
    }
    destination_ = trace->destination;
    for (Rank rank = 0; rank < layout.ranks(); ++rank) {
      clocks_.emplace_back(
          [&agenda, rank, clock = trace->clock] { return clock(rank, agenda.now()); });
    }
    write(BlockKind::run, to_json_text(record_run(layout, clocks_.front().now())));
  }

  TraceSetting setting_for(Rank rank) {
    if (clocks_.empty()) {
      return {};
    }
    return {.clock = &clocks_[static_cast<std::size_t>(rank)],
            .keeps_events = true,
            .destination = destination_};
  }

  void end(const Layout& layout, const Outcome& outcome) const {
    if (!clocks_.empty()) {
      write(BlockKind::end, to_json_text(record_end(layout, outcome, clocks_.front().now())));
      destination_.file->flush();
    }
  }

 private:
  void write(BlockKind kind, const std::string& text) const {
    destination_.file->append(destination_.run, text_block(kind, text));
  }

  RunTrace destination_;
  std::deque<TraceClock> clocks_;
};

/// A machine's ranks and network. A thread has only one at a time.
class Simulation {
 public:
  Simulation(const Machine& machine, Agenda& agenda)
      : agenda_(agenda),
        network_(machine, agenda_,
                 [this](Rank to, Incoming incoming) {
                   ranks_[static_cast<std::size_t>(to)].deliver(std::move(incoming));
                 }),
        world_{machine, agenda_, network_} {
    for (Rank rank = 0; rank < std::ssize(machine.workers); ++rank) {
      ranks_.emplace_back(world_, rank);
    }
    running_agenda = &agenda_;
  }

  Clock::duration now() const noexcept { return agenda_.now().time_since_epoch(); }

  void start(const Layout& layout, VirtualTracing& tracing) {
    world_.ranks_done.push_back(0);
    for (Rank rank = 0; rank < layout.ranks(); ++rank) {
      ranks_[static_cast<std::size_t>(rank)].start(layout.as_seen_by(rank),
                                                   tracing.setting_for(rank));
    }
  }

  void cancel(std::uint32_t run) {
    if (!ranks_.back().outcome(run)) {
      ranks_.back().cancel(run);
    }
  }

  bool is_over(std::uint32_t run) const {
    return run < world_.ranks_done.size() && world_.ranks_done[run] == std::ssize(ranks_);
  }

  SimulationResult result_of(std::uint32_t run, const Layout& layout,
                             Clock::duration elapsed) const {
    std::vector<Outcome> outcomes;
    outcomes.reserve(ranks_.size());
    for (const VirtualRank& rank : ranks_) {
      outcomes.push_back(rank.outcome(run).value_or(Outcome()));
    }
    return {.report = make_report(layout, outcomes.front().totals, elapsed),
            .outcomes = std::move(outcomes),
            .messages = network_.counts(),
            .notices = world_.notices};
  }

 private:
  KernelThread marked_;
  Agenda& agenda_;
  std::deque<VirtualRank> ranks_;
  VirtualNetwork network_;
  World world_;
};

VirtualCarrier& running_carrier_or_throw() {
  VirtualCarrier* carrier = VirtualCarrier::current();
  if (carrier == nullptr) {
    throw Error("virtual time was claimed outside the simulator");
  }
  return *carrier;
}

}  // namespace

Cluster cluster_of(const Machine& machine) {
  Cluster cluster{.workers = machine.workers,
                  .hosts = {},
                  .threads = std::ranges::max(machine.workers),
                  .window = machine.window};
  for (std::size_t rank = 0; rank < machine.workers.size(); ++rank) {
    cluster.hosts.push_back(
        "host" + std::to_string(rank / static_cast<std::size_t>(machine.ranks_per_host)));
  }
  return cluster;
}

SimulationResult simulate(const Layout& layout, const Machine& machine,
                          const std::stop_token& cancel,
                          const std::optional<SimulatedTrace>& trace) {
  Agenda agenda;
  VirtualTracing tracing(trace, layout, agenda);
  Simulation simulation(machine, agenda);
  simulation.start(layout, tracing);
  for (std::size_t events = 0; !simulation.is_over(0); ++events) {
    if (cancel.stop_requested() || events == machine.events_before_cancel) {
      simulation.cancel(0);
    }
    agenda.advance();
  }
  SimulationResult result = simulation.result_of(0, layout, simulation.now());
  tracing.end(layout, result.outcomes.front());
  return result;
}

std::vector<SimulationResult> simulate_together(std::span<const SimulatedRun> runs,
                                                const Machine& machine) {
  Agenda agenda;
  VirtualTracing untraced(std::nullopt, runs.front().layout, agenda);
  Simulation simulation(machine, agenda);
  for (std::uint32_t number = 0; number < runs.size(); ++number) {
    const SimulatedRun& run = runs[number];
    agenda.after(run.start, [&] { simulation.start(run.layout, untraced); });
    if (run.cancel) {
      agenda.after(*run.cancel, [&simulation, number] { simulation.cancel(number); });
    }
  }
  // Zero for a run that is not over.
  std::vector<Clock::duration> ends(runs.size());
  while (std::ranges::count(ends, Clock::duration::zero()) > 0) {
    agenda.advance();
    for (std::uint32_t number = 0; number < runs.size(); ++number) {
      if (ends[number] == Clock::duration::zero() && simulation.is_over(number)) {
        ends[number] = simulation.now();
      }
    }
  }
  std::vector<SimulationResult> results;
  results.reserve(runs.size());
  for (std::uint32_t number = 0; number < runs.size(); ++number) {
    results.push_back(
        simulation.result_of(number, runs[number].layout, ends[number] - runs[number].start));
  }
  return results;
}

Clock::duration simulated_time() {
  running_carrier_or_throw();
  return running_agenda->now().time_since_epoch();
}

void simulate_work(Clock::duration duration) {
  running_carrier_or_throw().work_for(duration);
}

void simulate_blocking(Clock::duration duration) {
  running_carrier_or_throw().block_for(duration);
}

}  // namespace tagflow::detail
