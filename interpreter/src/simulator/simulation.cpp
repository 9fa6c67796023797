#include "simulator/simulation.hpp"

#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <deque>
#include <utility>

#include "dataflow/report.hpp"
#include "simulator/virtual_rank.hpp"
#include "workers/kernel_thread.hpp"

namespace tagflow::detail {

Cluster cluster_of(const Machine& machine) {
  Cluster cluster{.workers = machine.workers,
                  .hosts = {},
                  .threads = std::ranges::max(machine.workers),
                  .window = machine.window};
  for (std::size_t rank = 0; rank < machine.workers.size(); ++rank) {
    cluster.hosts.push_back("host" + std::to_string(rank));
  }
  return cluster;
}

SimulationResult simulate(const Layout& layout, const Machine& machine,
                          const std::stop_token& cancel) {
  const KernelThread marked;
  Agenda agenda;
  std::deque<VirtualRank> ranks;
  VirtualNetwork network(machine, agenda, [&ranks](Rank to, Incoming incoming) {
    ranks[static_cast<std::size_t>(to)].deliver(std::move(incoming));
  });
  World world{machine, agenda, network};
  for (Rank rank = 0; rank < layout.ranks(); ++rank) {
    ranks.emplace_back(world, layout.as_seen_by(rank));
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
  return {.report = make_report(layout, outcomes.front().totals, agenda.now().time_since_epoch()),
          .outcomes = std::move(outcomes),
          .messages = network.counts(),
          .notices = std::move(world.notices)};
}

void simulate_work(Clock::duration duration) {
  VirtualCarrier* carrier = VirtualCarrier::current();
  if (carrier == nullptr) {
    throw Error("simulate_work was called outside the simulator");
  }
  carrier->work_for(duration);
}

}  // namespace tagflow::detail
