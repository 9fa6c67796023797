#include <fmt/core.h>

#include "bench/mjpeg/benches.hpp"
#include "bench/race.hpp"
#include "bench/trace/commands.hpp"

namespace tagflow::bench {
namespace {

Section cost_of_checkpoints(const std::string& input, const Command& plain,
                            const std::string& period, const Setting& setting) {
  const Command saved =
      plain + Command{"--checkpoint", setting.scratch / "checkpoint", "--checkpoint-every", period};
  const std::vector<Timing> timings =
      race({{"checkpointed", [&] { return run_afresh(saved, setting); }},
            {"plain", [&] { return run_afresh(plain, setting); }}},
           setting.rounds);
  Section section{"checkpoint", fmt::format("tagflow-mjpeg on {}, saved every {}", input, period),
                  times(timings, 1, 1, "s")};
  section.figures.push_back(
      speedup(timings[0], timings[1], period == "5s" ? std::optional(0.98) : std::nullopt));
  return section;
}

}  // namespace

void bench_checkpoint(const Setting& setting, Sheet& sheet) {
  // A file that lasts for several periods of 5 s would not fit in the system's cache.
  const Command drawn{own_program().replace_filename("tagflow-mjpeg"), "--pattern",
                      fmt::format("1920x1080:{}", scaled(5000, setting)),
                      setting.scratch / "output.avi"};
  sheet.add(cost_of_checkpoints("its 1080p pattern", drawn, "5s", setting));
  sheet.add(cost_of_checkpoints("a 1080p file", prepare_mjpeg(setting), "500ms", setting));
}

}  // namespace tagflow::bench
