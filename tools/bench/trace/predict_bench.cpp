#include <algorithm>
#include <cmath>
#include <map>

#include "bench/trace/benches.hpp"
#include "bench/trace/commands.hpp"

namespace tagflow::bench {
namespace {

/// Predicted over measured times, by what was predicted. Each round has a trace of its own.
class Ratios {
 public:
  void add(const std::string& name, double predicted, double measured) {
    ratios_[name].push_back(predicted / measured);
  }

  Section section(const std::string& title) {
    Section section{"predict", title};
    for (auto& [name, ratios] : ratios_) {
      std::ranges::sort(ratios);
      const bool is_bound = name.starts_with("bound");
      section.figures.push_back({.name = name,
                                 .value = is_bound ? ratios.front() : ratios[ratios.size() / 2],
                                 .unit = "times the measured",
                                 .spread = std::pair(ratios.front(), ratios.back()),
                                 .at_least = is_bound ? 1 : 0.9,
                                 .at_most = is_bound ? std::nullopt : std::optional(1.1)});
    }
    return section;
  }

 private:
  std::map<std::string, std::vector<double>> ratios_;
};

class Trial {
 public:
  explicit Trial(const Setting& setting)
      : setting_(setting),
        trace_(setting.scratch / "one.trace"),
        machine_(setting.scratch / "machine.json") {
    run_afresh(on_two_ranks() + tagflow_command() + Command{"calibrate", "-o", machine_}, setting);
  }

  Section predict(const std::string& title, const Command& program) const {
    Ratios ratios;
    for (int round = 0; round < setting_.rounds; ++round) {
      trace_one_worker(program);
      const double on_workers = run_afresh(with_workers(2) + program, setting_);
      const double on_ranks = run_afresh(with_workers(1) + on_two_ranks() + program, setting_);
      const auto predicted = [this](const Command& question) -> double {
        return ask_tagflow(Command{"predict", trace_} + question, setting_).at("seconds");
      };
      ratios.add("2 workers", predicted({"--workers", "2", "--machine", machine_}), on_workers);
      ratios.add("2 ranks", predicted({"--ranks", "2", "--machine", machine_}), on_ranks);
      ratios.add("2 workers, with no machine file", predicted({"--workers", "2"}), on_workers);
      ratios.add("2 ranks, with no machine file", predicted({"--ranks", "2"}),
                 run_afresh(with_workers(1) + plain_mpirun() + program, setting_));
    }
    return ratios.section(title + ", from a trace on 1 worker, whole processes");
  }

  Section plan(const std::string& title, const Command& program) const {
    const std::filesystem::path plan = setting_.scratch / "run.plan";
    Ratios ratios;
    for (int round = 0; round < setting_.rounds; ++round) {
      trace_one_worker(program);
      const nlohmann::json planned = ask_tagflow(
          {"plan", trace_, "--ranks", "2", "--machine", machine_, "-o", plan}, setting_);
      run_afresh(with_variable("TAGFLOW_PLAN", plan) + with_variable("TAGFLOW_TRACE", trace_) +
                     on_two_ranks() + program,
                 setting_);
      const nlohmann::json latency =
          ask_tagflow({"trace", "summary", trace_}, setting_).at("latency");
      ratios.add("expected, against the median", planned.at("expected_latency_seconds"),
                 latency.at("p50_seconds"));
      ratios.add("bound, against the worst", planned.at("latency_bound_seconds"),
                 latency.at("max_seconds"));
    }
    return ratios.section(title + ", the latency of a plan for 2 ranks");
  }

 private:
  static Command with_workers(int workers) {
    return with_variable("TAGFLOW_WORKERS", std::to_string(workers));
  }

  /// It looks for fast networks first, as the default machine expects.
  static Command plain_mpirun() { return {"mpirun", "--allow-run-as-root", "-np", "2"}; }

  void trace_one_worker(const Command& program) const {
    run_afresh(with_workers(1) + with_variable("TAGFLOW_TRACE", trace_) + program, setting_);
  }

  const Setting& setting_;
  std::filesystem::path trace_;
  std::filesystem::path machine_;
};

}  // namespace

void bench_predict(const Setting& setting, Sheet& sheet) {
  const Trial trial(setting);
  const Command mjpeg = prepare_mjpeg(setting);
  sheet.add(trial.predict("tagflow-mjpeg on 1080p", mjpeg));
  sheet.add(trial.predict("an irregular task farm", subject("tree", scaled(3000, setting))));
  sheet.add(trial.plan("tagflow-mjpeg on 1080p in 4 strips", mjpeg + Command{"--strips", "4"}));
  sheet.add(trial.plan("six unequal parts", subject("parts", scaled(60, setting))));
}

}  // namespace tagflow::bench
