#include <fmt/format.h>
#include <tagflow/tagflow.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <ranges>
#include <thread>
#include <vector>

#include "bench/on_ranks.hpp"
#include "bench/realtime/benches.hpp"
#include "bench/work.hpp"

namespace tagflow::bench {
namespace {

struct Tenant {
  Group group;
  /// The length of its tasks, which differ so that counting them would not be fair.
  std::uint64_t milliseconds = 1;
};

Section measure_shares(Runtime& runtime, std::uint64_t slowdown, const Setting& setting) {
  const std::array<Tenant, 3> tenants{{{{"60%", 0.6}, 1}, {{"30%", 0.3}, 2}, {{"10%", 0.1}, 5}}};
  const std::uint64_t rounds = agreed_rounds_for(1e-3) * (runtime.rank() == 1 ? slowdown : 1);
  std::vector<Run> runs;
  for (const Tenant& tenant : tenants) {
    const auto task = [length = rounds * tenant.milliseconds](std::uint64_t value) {
      return work(value, length);
    };
    runs.push_back(runtime.start(pipeline(from(std::views::iota(std::uint64_t{0})), farm(task),
                                          [](std::uint64_t /*result*/) {}),
                                 tenant.group));
  }
  std::this_thread::sleep_for(std::chrono::duration<double>(2 * setting.seconds));
  std::ranges::for_each(runs, &Run::cancel);

  std::vector<Report> reports;
  double all_work = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    reports.push_back(runs[i].wait());
    all_work += static_cast<double>(reports[i].ages * tenants.at(i).milliseconds);
  }
  Section section{"realtime",
                  fmt::format("shares on 2 ranks, of which one takes {}x the time", slowdown)};
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Group& group = tenants.at(i).group;
    const auto done = static_cast<double>(reports[i].ages * tenants.at(i).milliseconds);
    section.figures.push_back({.name = group.name + ": of the work done",
                               .value = 100 * done / all_work,
                               .unit = "%",
                               .at_least = (100 * group.share) - 3,
                               .at_most = (100 * group.share) + 3});
    section.figures.push_back(
        {group.name + ": obtained, by its report", 100 * reports[i].groups.front().obtained, "%"});
  }
  return section;
}

}  // namespace

void bench_shares(const Setting& setting, Sheet& sheet) {
  Runtime runtime({.workers = 1});
  sheet.add(measure_shares(runtime, 1, setting));
  sheet.add(measure_shares(runtime, 3, setting));
}

}  // namespace tagflow::bench
