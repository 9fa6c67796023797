#include <tagflow/filters.hpp>
#include <tagflow/tagflow.hpp>

#include <algorithm>
#include <chrono>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "bench/dsp/benches.hpp"
#include "bench/dsp/made_signals.hpp"
#include "bench/race.hpp"
#include "dsp/graphs/basic_filters.hpp"

namespace tagflow::bench {
namespace {

constexpr double target_microseconds = 5;

struct SmallCall {
  std::function<void()> make;
  /// Checks the last call's result, outside the time, and spoils it for the next.
  std::function<bool()> was_right;
};

/// In microseconds and in order, with a reading of the clock in each.
std::vector<double> time_each_call(const SmallCall& call, std::uint64_t count,
                                   std::chrono::milliseconds pause) {
  std::vector<double> microseconds(count);
  for (double& time : microseconds) {
    std::this_thread::sleep_for(pause);
    time = 1e6 * time_of(call.make);
    if (!call.was_right()) {
      throw std::runtime_error("a call of a small module has given a wrong result");
    }
  }
  std::ranges::sort(microseconds);
  return microseconds;
}

void add_call_times(const std::string& pace, const std::vector<double>& sorted, Section& section) {
  const double mean =
      std::reduce(sorted.begin(), sorted.end()) / static_cast<double>(sorted.size());
  section.figures.push_back(
      {.name = pace + ", mean", .value = mean, .unit = "us", .at_most = target_microseconds});
  section.figures.push_back({pace + ", 99th percentile", sorted[sorted.size() * 99 / 100], "us"});
}

Section measure_call(const std::string& title, const SmallCall& call, const Setting& setting) {
  constexpr std::uint64_t warming_calls = 1000;
  time_each_call(call, warming_calls, {});
  Section section{"dsp", title};
  add_call_times("back to back", time_each_call(call, scaled(200'000, setting), {}), section);
  add_call_times("after 1 ms of idleness",
                 time_each_call(call, scaled(2000, setting), std::chrono::milliseconds(1)),
                 section);
  return section;
}

Section measure_filter_call(Runtime& runtime, const Setting& setting) {
  const dsp::SignalGraph mixer =
      dsp::sum_of("mix", {dsp::amplifier("left", 3), dsp::amplifier("right", 4)});
  filters::FilterModule module(runtime, pipeline(dsp::amplifier("gain", 2), mixer));
  const std::vector<float> input = make_levels(64);
  std::vector<float> output(input.size());
  const auto was_right = [&] {
    const bool is_right =
        std::ranges::equal(output, input, {}, {}, [](float level) { return 2 * (3 + 4) * level; });
    std::ranges::fill(output, -1.0F);
    return is_right;
  };
  return measure_call("a call of four filters on 64 samples",
                      {[&] { module.call(input, output); }, was_right}, setting);
}

Section measure_stage_call(Runtime& runtime, const Setting& setting) {
  Module<int, int> module(runtime, [](int number) { return number + 1; });
  int number = 0;
  int result = 0;
  return measure_call("a call of one stage on one number",
                      {[&] { result = module.call(number); }, [&] { return result == ++number; }},
                      setting);
}

}  // namespace

void bench_module_calls(const Setting& setting, Sheet& sheet) {
  Runtime runtime(Options{.workers = 2});
  sheet.add(measure_filter_call(runtime, setting));
  sheet.add(measure_stage_call(runtime, setting));
}

}  // namespace tagflow::bench
