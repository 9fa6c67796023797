#include "bench/race.hpp"

#include <algorithm>
#include <chrono>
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

double time_of(const std::function<void()>& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::vector<Figure> rates(const std::vector<Timing>& timings, double items,
                          const std::string& unit) {
  std::vector<Figure> figures;
  figures.reserve(timings.size());
  for (const Timing& timing : timings) {
    figures.push_back({timing.name, items / timing.median, unit + "/s",
                       std::pair(items / timing.slowest, items / timing.fastest)});
  }
  return figures;
}

std::vector<Figure> times(const std::vector<Timing>& timings, double items, double units_a_second,
                          const std::string& unit) {
  const double scale = units_a_second / items;
  std::vector<Figure> figures;
  figures.reserve(timings.size());
  for (const Timing& timing : timings) {
    figures.push_back({timing.name, scale * timing.median, unit,
                       std::pair(scale * timing.fastest, scale * timing.slowest)});
  }
  return figures;
}

Figure speedup(const Timing& ours, const Timing& peer, std::optional<double> target) {
  return {.name = ours.name + " / " + peer.name,
          .value = peer.median / ours.median,
          .unit = "times as fast",
          .at_least = target};
}

}  // namespace tagflow::bench
