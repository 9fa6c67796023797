#include "bench/race.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tagflow::bench {
namespace {

Timing summarise(const std::string& name, std::vector<double> seconds) {
  std::ranges::sort(seconds);
  const double median = (seconds[(seconds.size() - 1) / 2] + seconds[seconds.size() / 2]) / 2;
  return {.name = name, .fastest = seconds.front(), .median = median, .slowest = seconds.back()};
}

}  // namespace

std::vector<Timing> race(const std::vector<Contender>& contenders, int rounds) {
  std::vector<std::vector<double>> seconds(contenders.size());
  for (std::size_t round = 0; std::cmp_less(round, rounds); ++round) {
    for (std::size_t turn = 0; turn < contenders.size(); ++turn) {
      const std::size_t next = (round + turn) % contenders.size();
      seconds[next].push_back(contenders[next].run());
    }
  }
  std::vector<Timing> timings;
  timings.reserve(contenders.size());
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    timings.push_back(summarise(contenders[i].name, seconds[i]));
  }
  return timings;
}

void print_rates(const std::vector<Timing>& timings, double items, const std::string& unit) {
  for (const Timing& timing : timings) {
    fmt::print("  {:<26} {:>8.0f} {}/s   median {:.2f} s, from {:.2f} to {:.2f}\n", timing.name,
               items / timing.median, unit, timing.median, timing.fastest, timing.slowest);
  }
}

void print_ratio(const Timing& ours, const Timing& peer, double target) {
  const double ratio = peer.median / ours.median;
  fmt::print("  {:<48} {:.3f}x   target {:.2f}x: {}\n", ours.name + " / " + peer.name, ratio,
             target, ratio >= target ? "met" : "MISSED");
}

}  // namespace tagflow::bench
