#include <fmt/core.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "bench/overhead/benches.hpp"
#include "bench/overhead/heats.hpp"

namespace tagflow::bench {
namespace {

/// Races the contenders, and gives their nanoseconds for each of the `items`.
Section against_main_peer(Section section, const std::vector<Contender>& contenders, Number items,
                          double target, const Setting& setting) {
  const std::vector<Timing> timings = race(contenders, setting.rounds);
  section.figures = times(timings, static_cast<double>(items), 1e9, "ns");
  compare_with_main_peer(timings, target, section);
  return section;
}

/// All that two cores can do: each thread has half of the items, and they share nothing.
double time_independent_threads(const StreamJob& job) {
  const auto do_half = [&job] {
    [[maybe_unused]] const volatile Number checksum = plain_stream({job.items / 2, job.rounds});
  };
  let_settle();
  return time_of([&] {
    const std::jthread other(do_half);
    do_half();
  });
}

double latency_at(double quantile, const Entrant& entrant, Number items) {
  let_settle();
  LatencyJob job(items);
  entrant.latency(job);
  std::vector<double> latencies = job.latencies();
  check_result(entrant.name, latencies.size() == items);
  std::ranges::sort(latencies);
  return latencies[static_cast<std::size_t>(quantile * static_cast<double>(items))];
}

}  // namespace

void bench_stream(const Setting& setting, Sheet& sheet) {
  const StreamJob job{.items = scaled(2'000'000, setting)};
  for (const int threads : {1, 2}) {
    const std::vector<Entrant> entrants = all_entrants(threads);
    const std::string title =
        fmt::format("source, farm and sink, no work, {} worker(s); time an item", threads);
    sheet.add(against_main_peer({"stream", title},
                                heat(entrants, &Entrant::stream, job, plain_stream(job)), job.items,
                                3, setting));
  }
}

void bench_grain(const Setting& setting, Sheet& sheet) {
  const std::vector<Entrant> entrants = all_entrants(2);
  for (const auto& [microseconds, target] : {std::pair(1U, 0.90), std::pair(10U, 0.97)}) {
    const StreamJob job{.items = 2 * scaled(250'000 / microseconds, setting),
                        .rounds = rounds_for(microseconds * 1e-6)};
    std::vector<Contender> contenders = heat(entrants, &Entrant::stream, job, plain_stream(job));
    contenders.push_back(
        {"two independent threads", [job] { return time_independent_threads(job); }});
    const std::vector<Timing> timings = race(contenders, setting.rounds);
    Section section{"grain", fmt::format("{} us of work an item; time an item", microseconds),
                    times(timings, static_cast<double>(job.items), 1e9, "ns")};
    section.figures.push_back(speedup(timings.front(), timings.back(), target));
    sheet.add(section);
  }
}

void bench_match(const Setting& setting, Sheet& sheet) {
  const std::vector<Entrant> entrants = all_entrants(2);
  const Number items = scaled(500'000, setting);
  for (const auto& [way, title] :
       {std::pair(&Entrant::match_sources, "a join of two sources; time a pair"),
        std::pair(&Entrant::match_stages, "a join of two parallel stages; time a pair")}) {
    sheet.add(against_main_peer({"match", title}, heat(entrants, way, items, plain_match(items)),
                                items, 3, setting));
  }
}

void bench_recursion(const Setting& setting, Sheet& sheet) {
  constexpr int number = 30;
  constexpr Number result = 832'040;
  constexpr Number calls = 2'692'537;
  const std::vector<Entrant> entrants = all_entrants(2);
  sheet.add(against_main_peer({"recursion", "fib(30) with no cut-off; time a call"},
                              heat(entrants, &Entrant::fibonacci, number, result), calls, 1,
                              setting));
}

void bench_latency(const Setting& setting, Sheet& sheet) {
  const std::vector<Entrant> entrants = all_entrants(2);
  const Number items = scaled(300, setting);
  for (const auto& [quantile, name] :
       {std::pair(0.5, "median"), std::pair(0.99, "99th percentile")}) {
    std::vector<Contender> contenders;
    for (const Entrant& entrant : entrants) {
      if (entrant.latency) {
        contenders.push_back({entrant.name, [&entrant, items, share = quantile] {
                                return latency_at(share, entrant, items);
                              }});
      }
    }
    const std::string title = fmt::format("3 stages at 1,000 items/s; {}", name);
    sheet.add(against_main_peer({"latency", title}, contenders, 1, 1, setting));
  }
}

}  // namespace tagflow::bench
