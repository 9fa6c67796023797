#include "predict/prediction.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <deque>

#include "predict/replay.hpp"
#include "trace/reading/read_run.hpp"

namespace tagflow::predict {
namespace {

constexpr int longest_curve = 1024;

/// The runs of a process, and the time that it spends outside them.
class TracedProcess {
 public:
  TracedProcess(const trace::TraceBlocks& file, const Question& question) : question_(question) {
    const std::size_t first = question.run.value_or(0);
    for (std::size_t offset = 0; offset < (question.run ? 1 : file.runs()); ++offset) {
      add(read_run(file, first + offset));
    }
    if (is_whole()) {
      const TracedRun& last = runs_.back();
      const double lifetime = read_process_seconds(file).value_or(last.setup.process_seconds +
                                                                  trace::seconds(last.end));
      outside_ = std::max(lifetime - traced_run_seconds_, 0.0);
    }
    check_names();
  }

  Estimate traced() const {
    const std::vector<detail::RankRecord>& ranks = runs_.front().setup.ranks;
    return {{static_cast<int>(ranks.size()), ranks.front().workers},
            traced_run_seconds_,
            traced_run_seconds_ + outside_};
  }

  Estimate estimate(Size size, bool is_changed) const {
    Estimate estimate{.size = size};
    for (const Script& script : scripts_) {
      const Speedups speedups = is_changed ? speedups_in(script.run()) : Speedups();
      estimate.run_seconds += replay_seconds({script, question_.profile, size, speedups});
    }
    // Starting MPI is part of a launch, and of the traced process's time if it was launched.
    const detail::RunRecord& first = runs_.front().setup;
    const double launch = is_whole() ? question_.profile.launch_seconds : 0;
    const double traced_launch =
        first.launched
            ? std::min({std::max(launch - launcher_seconds, 0.0), first.process_seconds, outside_})
            : 0;
    estimate.seconds =
        estimate.run_seconds + outside_ - traced_launch + (size.ranks > 1 ? launch : 0);
    return estimate;
  }

  /// A pin may need more than one.
  int fewest_ranks() const {
    int ranks = 1;
    for (const TracedRun& run : runs_) {
      for (const trace::NodeRecord& node : run.setup.nodes) {
        ranks = std::max(ranks, node.pinned ? node.rank + 1 : 1);
      }
    }
    return ranks;
  }

  bool has_device_work() const {
    return std::ranges::any_of(runs_,
                               [](const TracedRun& run) { return !run.device_commands.empty(); });
  }

 private:
  bool is_whole() const { return !question_.run && !question_.ages; }

  void add(TracedRun whole) {
    const TracedRun& run = runs_.emplace_back(
        question_.ages ? select_ages(std::move(whole), *question_.ages) : std::move(whole));
    scripts_.emplace_back(run);
    traced_run_seconds_ += trace::seconds(run.end - run.start);
  }

  Speedups speedups_in(const TracedRun& run) const {
    Speedups speedups;
    for (NodeId node = 0; node < run.setup.nodes.size(); ++node) {
      if (const auto found = question_.faster.find(run.setup.nodes[node].name);
          found != question_.faster.end()) {
        speedups[node] = found->second;
      }
    }
    return speedups;
  }

  void check_names() const {
    for (const auto& entry : question_.faster) {
      const auto has_node = [&entry](const TracedRun& run) {
        return std::ranges::count(run.setup.nodes, entry.first, &trace::NodeRecord::name) > 0;
      };
      if (std::ranges::none_of(runs_, has_node)) {
        throw UsageError(fmt::format("the trace has no node named \"{}\"", entry.first));
      }
    }
  }

  const Question& question_;
  std::deque<TracedRun> runs_;
  std::deque<Script> scripts_;
  double traced_run_seconds_ = 0;
  double outside_ = 0;
};

/// It goes on to what was asked for, and from there until it is flat.
void draw_curve(const TracedProcess& process, Size asked, Prediction& prediction) {
  int Size::* const axis = asked.ranks > 1 ? &Size::ranks : &Size::workers;
  Size size = asked;
  size.*axis = asked.ranks > 1 ? process.fewest_ranks() : 1;
  for (; size.*axis <= longest_curve; size.*axis *= 2) {
    const Estimate next =
        size.*axis == asked.*axis ? prediction.asked : process.estimate(size, true);
    if (!prediction.curve.empty() && !prediction.flattens_at &&
        prediction.curve.back().run_seconds < 1.1 * next.run_seconds) {
      prediction.flattens_at = prediction.curve.back().size;
    }
    prediction.curve.push_back(next);
    if (prediction.flattens_at && size.*axis >= asked.*axis) {
      return;
    }
  }
}

}  // namespace

Prediction answer(const trace::TraceBlocks& file, const Question& question) {
  const TracedProcess process(file, question);
  Prediction prediction{.traced = process.traced(), .asked = process.estimate(question.size, true)};
  prediction.has_device_work = process.has_device_work();
  if (!question.faster.empty()) {
    prediction.unchanged = process.estimate(question.size, false);
  }
  draw_curve(process, question.size, prediction);
  return prediction;
}

}  // namespace tagflow::predict
