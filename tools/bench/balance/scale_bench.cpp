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
void measure_scaling(const char* name, Workload workload, Sheet& sheet) {
  constexpr std::chrono::milliseconds length(10);
  for (const int ranks : {16, 128, 1024}) {
    const detail::SimulationResult result = simulate_on(ranks, workload, length);
    const double efficiency = tasks_a_rank * length / result.report.elapsed;
    std::vector<double> messages;
    messages.reserve(result.messages.size());
    for (const detail::MessageCount& count : result.messages) {
      messages.push_back(static_cast<double>(count.sent + count.received));
    }
    std::ranges::sort(messages.begin() + 1, messages.end());
    const std::string unit = "messages sent and received";
    sheet.add({"scale",
               fmt::format("simulated {} on {} ranks, {} tasks of 10 ms a rank", name, ranks,
                           tasks_a_rank),
               {{.name = "efficiency", .value = 100 * efficiency, .unit = "%", .at_least = 85},
                {"rank 0", messages.front(), unit},
                {"the median rank", messages[messages.size() / 2], unit},
                {"the busiest other rank", messages.back(), unit}}});
  }
}

}  // namespace

void bench_scale(const Setting& /*setting*/, Sheet& sheet) {
  measure_scaling("farm", farm_of, sheet);
  measure_scaling("task farm", tree_of, sheet);
  const Report flat_out = simulate_on(1024, farm_of, std::chrono::microseconds(1000)).report;
  const double rate = static_cast<double>(flat_out.ages) / flat_out.elapsed.count();
  sheet.add({"scale",
             "simulated farm on 1024 ranks, tasks of 1 ms",
             {{"one source and sink", rate, "items/s"}}});
}

}  // namespace tagflow::bench
