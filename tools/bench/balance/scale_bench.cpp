#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include "bench/balance/benches.hpp"
#include "bench/balance/workloads.hpp"
#include "simulator/simulation.hpp"

namespace tagflow::bench {
namespace {

constexpr int tasks_a_rank = 100;

template <class Workload>
detail::SimulationResult simulate_on(int ranks, Workload workload,
                                     std::chrono::microseconds length) {
  const detail::Machine machine{.workers = std::vector<int>(static_cast<std::size_t>(ranks), 1)};
  const Task task = [length](Firing& /*firing*/) { detail::simulate_work(length); };
  int done = 0;
  const detail::Layout layout(build_graph(workload(ranks * tasks_a_rank, task, done)),
                              cluster_of(machine));
  detail::SimulationResult result = simulate(layout, machine);
  if (done != ranks * tasks_a_rank) {
    throw std::runtime_error("a simulated program did not do all of its tasks");
  }
  return result;
}

template <class Workload>
void print_scaling(const char* name, Workload workload) {
  constexpr std::chrono::milliseconds length(10);
  for (const int ranks : {16, 128, 1024}) {
    const detail::SimulationResult result = simulate_on(ranks, workload, length);
    const double efficiency = tasks_a_rank * length / result.report.elapsed;
    std::vector<std::uint64_t> messages;
    messages.reserve(result.messages.size());
    for (const detail::MessageCount& count : result.messages) {
      messages.push_back(count.sent + count.received);
    }
    std::ranges::sort(messages.begin() + 1, messages.end());
    fmt::print("  {:<10} {:>5} {:>9.1f}% {:>10} {:>8} {:>8}   target 85%: {}\n", name, ranks,
               100 * efficiency, messages.front(), messages[messages.size() / 2], messages.back(),
               efficiency >= 0.85 ? "met" : "MISSED");
  }
}

}  // namespace

void bench_scale(const Setting& /*setting*/) {
  fmt::print("scale, simulated, {} tasks of 10 ms a rank; messages sent and received\n",
             tasks_a_rank);
  fmt::print("  {:<10} {:>5} {:>10} {:>10} {:>8} {:>8}\n", "", "ranks", "efficiency", "rank 0",
             "median", "most");
  print_scaling("farm", farm_of);
  print_scaling("task farm", tree_of);
  const Report flat_out = simulate_on(1024, farm_of, std::chrono::microseconds(1000)).report;
  fmt::print("  with tasks of 1 ms on 1024 ranks, one source and sink pass {:.0f} items/s\n",
             static_cast<double>(flat_out.ages) / flat_out.elapsed.count());
}

}  // namespace tagflow::bench
