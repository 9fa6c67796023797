#include <fmt/core.h>

#include <fstream>
#include <optional>

#include "bench/clips.hpp"
#include "bench/fields/benches.hpp"
#include "bench/overhead/heats.hpp"
#include "bench/race.hpp"

namespace tagflow::bench {
namespace {

Command kernel_program(const std::string& name, int workers) {
  return {own_program().replace_filename(name), "--workers", std::to_string(workers)};
}

/// All that the encoder takes beyond the plain loop is counted against its instances.
Section encoder_overhead(const Setting& setting) {
  constexpr double blocks_a_frame = 2376;
  const std::uint64_t frames = scaled(2000, setting);
  const std::filesystem::path input = setting.scratch / "input.y4m";
  const std::filesystem::path ours = setting.scratch / "ours.mjpeg";
  const std::filesystem::path plain = setting.scratch / "plain.mjpeg";
  write_looped(make_clip("CIF", "video/foreman_cif.264", setting), frames, input);
  const auto encoder = [&](int workers) {
    return kernel_program("mjpeg-blocks", workers) + Command{"--input", input, "--output", ours};
  };
  const auto writing = [&setting](const Command& command, const std::filesystem::path& output) {
    return [&setting, command, output] {
      std::filesystem::remove(output);
      return run_timed(command, setting.scratch / "log");
    };
  };
  const std::vector<Timing> timings =
      race({{"1 worker", writing(encoder(1), ours)},
            {"a plain loop", writing({own_program(), "--peer", "blocks", input, plain}, plain)},
            {"2 workers", writing(encoder(2), ours)}},
           setting.rounds);
  run_timed({"cmp", ours, plain}, setting.scratch / "log");
  const double blocks = blocks_a_frame * static_cast<double>(frames);
  Section section{"fields", "six-kernel MJPEG on CIF; time a block",
                  times(timings, blocks, 1e9, "ns")};
  section.figures.push_back({.name = "overhead an instance",
                             .value = 1e9 * (timings[0].median - timings[1].median) / blocks,
                             .unit = "ns",
                             .at_most = 100});
  return section;
}

Section iterated_filter(const Setting& setting) {
  const std::uint64_t steps = scaled(2000, setting);
  const auto ours = [steps](int workers) {
    return kernel_program("bench-blur", workers) + Command{"--steps", std::to_string(steps)};
  };
  std::optional<std::uint32_t> first_checksum;
  const auto blurring = [&](const std::string& name, const Command& command) {
    const auto run = [&, name, command] {
      run_timed(command, setting.scratch / "log");
      std::uint32_t checksum = 0;
      double seconds = 0;
      std::ifstream(setting.scratch / "log") >> checksum >> seconds;
      check_result(name, seconds > 0 && checksum == first_checksum.value_or(checksum));
      first_checksum = checksum;
      return seconds;
    };
    return Contender{name, run};
  };
  std::vector contenders{blurring("1 rank", ours(1)), blurring("2 ranks", on_two_ranks() + ours(1)),
                         blurring("2 workers", ours(2))};
#ifdef TAGFLOW_BENCH_OPENMP
  const Command peer{own_program(), "--peer", "blur", std::to_string(steps)};
  contenders.push_back(blurring("OpenMP, 2 threads", peer + Command{"2"}));
  contenders.push_back(blurring("OpenMP, 1 thread", peer + Command{"1"}));
#endif
  const std::vector<Timing> timings = race(contenders, setting.rounds);
  Section section{"fields", "a 3x3 filter on 1080p, an instance a pixel; time a frame",
                  times(timings, static_cast<double>(steps), 1e6, "us")};
  section.figures.push_back(speedup(timings[1], timings[0], 1.6));
#ifdef TAGFLOW_BENCH_OPENMP
  // What the machine's second core is worth to a loop that sends nothing.
  section.figures.push_back(speedup(timings[3], timings[4]));
  section.figures.push_back({.name = "2 workers / OpenMP",
                             .value = timings[2].median / timings[3].median,
                             .unit = "of the time",
                             .at_most = 1.5});
#endif
  return section;
}

Section memory_over_ages(const Setting& setting) {
  Section section{"fields", "an automaton of 8 cells on 2 workers; peak memory"};
  for (const std::uint64_t ages : {scaled(10'000, setting), scaled(1'000'000, setting)}) {
    const Command program =
        kernel_program("bench-ages", 2) + Command{"--steps", std::to_string(ages)};
    section.figures.push_back(
        {fmt::format("{} ages", ages), peak_memory_of(program, setting.scratch / "log"), "KiB"});
  }
  section.figures.back().at_most = 1.1 * section.figures.front().value;
  return section;
}

}  // namespace

void bench_fields(const Setting& setting, Sheet& sheet) {
  sheet.add(iterated_filter(setting));
  sheet.add(memory_over_ages(setting));
  sheet.add(encoder_overhead(setting));
}

}  // namespace tagflow::bench
