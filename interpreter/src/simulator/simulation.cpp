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
  const KernelThread marked;
  Agenda agenda;
  VirtualTracing tracing(trace, layout, agenda);
  std::deque<VirtualRank> ranks;
  VirtualNetwork network(machine, agenda, [&ranks](Rank to, Incoming incoming) {
    ranks[static_cast<std::size_t>(to)].deliver(std::move(incoming));
  });
  World world{machine, agenda, network};
  for (Rank rank = 0; rank < layout.ranks(); ++rank) {
    ranks.emplace_back(world, layout.as_seen_by(rank), tracing.setting_for(rank));
  }
  for (VirtualRank& rank : ranks) {
    rank.start();
  }
  while (world.ranks_done < layout.ranks()) {
    if (cancel.stop_requested()) {
      ranks.back().cancel();
    }
    agenda.advance();
  }

  std::vector<Outcome> outcomes;
  outcomes.reserve(ranks.size());
  for (const VirtualRank& rank : ranks) {
    outcomes.push_back(rank.outcome().value_or(Outcome()));
  }
  tracing.end(layout, outcomes.front());
  return {.report = make_report(layout, outcomes.front().totals, agenda.now().time_since_epoch()),
          .outcomes = std::move(outcomes),
          .messages = network.counts(),
          .notices = std::move(world.notices)};
}

void simulate_work(Clock::duration duration) {
  running_carrier_or_throw().work_for(duration);
}

void simulate_blocking(Clock::duration duration) {
  running_carrier_or_throw().block_for(duration);
}

}  // namespace tagflow::detail
