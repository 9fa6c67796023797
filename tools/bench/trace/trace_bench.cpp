#include <fmt/core.h>
#include <tagflow/tagflow.hpp>

#include <ctime>
#include <numeric>

#include "bench/overhead/programs.hpp"
#include "bench/race.hpp"
#include "bench/trace/benches.hpp"
#include "bench/trace/commands.hpp"
#include "bench/work.hpp"

namespace tagflow::bench {
namespace {

using Job = std::function<Report(Runtime&)>;

double firings_in(const Report& report) {
  std::uint64_t firings = 0;
  for (const NodeReport& node : report.nodes) {
    firings += node.firings.front();
  }
  return static_cast<double>(firings);
}

/// In the processor time of the whole process, so that the writing of the file counts too.
Figure cost_a_firing(const std::string& name, const Job& job, Options options,
                     const Setting& setting) {
  const std::filesystem::path trace = setting.scratch / "cost.trace";
  double firings = 0;
  const auto run_with = [&](const std::optional<std::string>& file) {
    options.trace = file;
    Runtime runtime(options);
    const std::clock_t start = std::clock();
    firings = firings_in(job(runtime));
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  };
  const auto run_traced = [&] {
    const double seconds = run_with(trace);
    if (ask_tagflow({"trace", "summary", trace}, setting).at("lost_events") != 0) {
      throw std::runtime_error("the trace has lost events, and so was too cheap");
    }
    std::filesystem::remove(trace);
    return seconds;
  };
  const std::vector<Timing> timings =
      race({{"traced", run_traced}, {"plain", [&] { return run_with({}); }}}, setting.rounds);
  return {.name = name,
          .value = 1e9 * (timings[0].median - timings[1].median) / firings,
          .unit = "ns",
          .at_most = 50};
}

Section cost_of_firings(const Setting& setting) {
  const Job stream = [&setting](Runtime& runtime) {
    Number checksum = 0;
    return runtime.run(pipeline(numbers_below(scaled(500'000, setting)),
                                farm([](Number item) { return work(item, 1); }),
                                sum_in_order(checksum)));
  };
  const Job recursion = [&setting](Runtime& runtime) {
    const auto halve = [](Number size) { return std::vector{size / 2, size - (size / 2)}; };
    const auto add = [](const std::vector<Number>& sums) { return sums[0] + sums[1]; };
    Number checksum = 0;
    return runtime.run(pipeline(from(std::vector{scaled(300'000, setting)}),
                                task_farm([](Number size) { return size == 1; },
                                          [](Number size) { return size; }, halve, add),
                                sum_in_order(checksum)));
  };
  return {"trace",
          "the processor time that a trace adds to a firing",
          {cost_a_firing("a stream", stream, {.workers = 1}, setting),
           cost_a_firing("a stream on 2 workers", stream, {.workers = 2}, setting),
           cost_a_firing("a recursion", recursion, {.workers = 1}, setting),
           cost_a_firing("a stream without batches", stream, {.workers = 1, .batch = 1}, setting),
           cost_a_firing("a stream without batches or fusion", stream,
                         options_for(1, Means::no_fusion_or_batches), setting)}};
}

Section cost_on_mjpeg(const Setting& setting) {
  const Command plain = prepare_mjpeg(setting);
  const Command traced = plain + Command{"--trace", setting.scratch / "mjpeg.trace"};
  const auto contender = [&setting](const char* name, const Command& command) {
    return Contender{name, [&setting, command] { return run_afresh(command, setting); }};
  };
  const std::vector<Timing> timings = race({contender("traced", traced), contender("plain", plain),
                                            contender("traced, 2 ranks", on_two_ranks() + traced),
                                            contender("plain, 2 ranks", on_two_ranks() + plain)},
                                           setting.rounds);
  Section section{"trace", "tagflow-mjpeg on 1080p, whole processes", times(timings, 1, 1, "s")};
  section.figures.push_back(speedup(timings[0], timings[1], 0.98));
  section.figures.push_back(speedup(timings[2], timings[3], 0.98));
  return section;
}

Section cost_of_reading(const Setting& setting) {
  const std::filesystem::path trace = setting.scratch / "large.trace";
  Section section{"trace", "tagflow trace summary, for each firing"};
  for (const std::uint64_t firings : {scaled(1'000'000, setting), scaled(10'000'000, setting)}) {
    run_afresh(with_variable("TAGFLOW_TRACE", trace) + subject("stream", firings), setting);
    const Command summary = tagflow_command() + Command{"trace", "summary", trace};
    const Timing timing =
        race({{"summary", [&] { return run_afresh(summary, setting); }}}, 3).front();
    const double kibibytes = peak_memory_of(summary, setting.scratch / "log");
    const auto add = [&](const char* what, double whole, const char* unit) {
      section.figures.push_back({fmt::format("{}, {} firings", what, firings),
                                 whole / static_cast<double>(firings), unit});
    };
    add("file", static_cast<double>(file_size(trace)), "bytes");
    add("time", 1e9 * timing.median, "ns");
    add("memory", 1024 * kibibytes, "bytes");
  }
  return section;
}

}  // namespace

void bench_trace(const Setting& setting, Sheet& sheet) {
  sheet.add(cost_of_firings(setting));
  sheet.add(cost_of_reading(setting));
  sheet.add(cost_on_mjpeg(setting));
}

}  // namespace tagflow::bench
