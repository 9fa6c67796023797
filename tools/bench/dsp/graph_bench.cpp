#include <algorithm>
#include <cmath>
#include <future>
#include <string>
#include <vector>

#include "bench/dsp/benches.hpp"
#include "bench/dsp/subjects.hpp"
#include "bench/race.hpp"
#include "bench/referee.hpp"

namespace tagflow::bench {
namespace {

constexpr double least_scaling = 1.6;
constexpr double mean_scaling = 1.8;
/// On a machine whose cores hinder each other, this share of two processes' speed will do instead.
constexpr double share_of_twins = 0.96;

/// How many times as fast as one worker.
struct Scaling {
  double workers = 1;
  double processes = 1;
};

Command subject_command(const std::string& subject, const DspProgram& program,
                        const Setting& setting) {
  return {own_program(), "--peer", subject, program.name, setting.scratch};
}

/// Runs two processes at once, on a core each. Returns the seconds in which they would get through
/// one input between them.
double run_twins(const DspProgram& program, const Setting& setting) {
  std::filesystem::remove_all(meeting_place(setting.scratch));
  std::filesystem::create_directory(meeting_place(setting.scratch));
  const auto run_on = [&](const std::string& core) {
    const Setting with_own_log{.scratch = setting.scratch / ("core-" + core)};
    std::filesystem::create_directory(with_own_log.scratch);
    return Referee(with_own_log, 0)
        .run_self_timed(Command{"taskset", "--cpu-list", core} +
                        subject_command("dsp-twin", program, setting));
  };
  std::future<double> other = std::async(std::launch::async, run_on, "1");
  const double seconds = run_on("0");
  return 1 / ((1 / seconds) + (1 / other.get()));
}

Scaling compare_with_loop(const DspProgram& program, const Setting& setting, Sheet& sheet) {
  const std::size_t items =
      prepare_streams(program, scaled(program.usual_items, setting), setting.scratch);
  const Command loop = subject_command("dsp-loop", program, setting);
  const Command module = subject_command("dsp-module", program, setting);
  Referee referee(setting, 0);
  const std::vector<Timing> timings =
      race({{"plain loop", [&] { return referee.run_self_timed(on_cores(1) + loop); }},
            {"1 worker", [&] { return referee.run_self_timed(on_cores(1) + module); }},
            {"2 workers", [&] { return referee.run_self_timed(on_cores(2) + module); }},
            {"2 processes", [&] { return run_twins(program, setting); }}},
           setting.rounds);
  const Figure workers = speedup(timings[2], timings[1], least_scaling);
  const Figure processes = speedup(timings[3], timings[1]);
  Section section{"dsp", program.title,
                  times(timings, static_cast<double>(items), 1e9, "ns an input")};
  section.figures.insert(section.figures.end(),
                         {speedup(timings[1], timings[0], program.target), workers, processes});
  sheet.add(section);
  return {workers.value, processes.value};
}

}  // namespace

void bench_graphs(const Setting& setting, Sheet& sheet) {
  const std::vector<DspProgram> programs = dsp_programs();
  const double exponent = 1 / static_cast<double>(programs.size());
  Scaling mean;
  for (const DspProgram& program : programs) {
    const Scaling scaling = compare_with_loop(program, setting, sheet);
    mean.workers *= std::pow(scaling.workers, exponent);
    mean.processes *= std::pow(scaling.processes, exponent);
  }
  sheet.add({"dsp",
             "geometric means of all the graphs",
             {{.name = "2 workers / 1 worker",
               .value = mean.workers,
               .unit = "times as fast",
               .at_least = std::min(mean_scaling, share_of_twins * mean.processes)},
              {"2 processes / 1 worker", mean.processes, "times as fast"},
              {"2 workers / 2 processes", mean.workers / mean.processes, "times as fast"}}});
}

}  // namespace tagflow::bench
