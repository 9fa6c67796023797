#include "trace/analysis/path.hpp"

#include <algorithm>

#include "trace/analysis/latency.hpp"

namespace tagflow::trace {
namespace {

/// Divides the time from `since` to the end of `firing`, whose input came at `arrival`.
TimeSplit split_step(const TracedRun& run, const Causes& causes, FiringId firing, Time since,
                     const Causes::Arrival& arrival) {
  const Call& call = run.firings[firing];
  const Time start = std::max(call.start, since);
  const bool has_crossed =
      arrival.maker != no_firing && rank_of(run, arrival.maker) != rank_of(run, firing);
  const Time arrived = has_crossed ? std::clamp(arrival.time, since, start) : since;
  const Time left =
      arrival.transfer != nullptr ? std::clamp(arrival.transfer->left, since, arrived) : since;
  const FiringId predecessor = causes.predecessor(firing);
  const Time in_turn =
      predecessor != no_firing ? std::clamp(run.firings[predecessor].end, arrived, start) : arrived;
  return {.compute = call.end - start,
          .queue = (left - since) + (start - in_turn),
          .network = arrived - left,
          .order = in_turn - arrived};
}

/// `steps` has the last first.
Path path_of(std::vector<PathStep> steps) {
  std::ranges::reverse(steps);
  Path path{.steps = std::move(steps)};
  for (const PathStep& step : path.steps) {
    path.split.compute += step.split.compute;
    path.split.queue += step.split.queue;
    path.split.network += step.split.network;
    path.split.order += step.split.order;
  }
  return path;
}

/// The firing of any thread that was the last to end by `time`.
FiringId last_to_end(const TracedRun& run, Time time) {
  FiringId last = no_firing;
  for (const Thread& thread : run.threads) {
    const auto first = run.firings.begin() + thread.first;
    const auto later =
        std::ranges::upper_bound(first, run.firings.begin() + thread.end, time, {}, &Call::end);
    if (later != first && (last == no_firing || (later - 1)->end > run.firings[last].end)) {
      last = static_cast<FiringId>(later - 1 - run.firings.begin());
    }
  }
  return last;
}

/// Of all that `firing` had to wait for, what came last.
Causes::Arrival last_cause(const TracedRun& run, const Causes& causes, FiringId firing) {
  const Call& call = run.firings[firing];
  Causes::Arrival cause = causes.last_input(firing);
  const auto consider = [&](FiringId other) {
    const bool is_earlier =
        other != no_firing && other != firing && run.firings[other].end <= call.start;
    if (is_earlier && (cause.maker == no_firing || run.firings[other].end > cause.time)) {
      cause = causes.arrival_of(other, firing);
    }
  };
  consider(causes.predecessor(firing));
  // Its worker's last firing counts only if that has kept it waiting.
  if (firing > run.threads[call.thread].first && run.firings[firing - 1].end >= call.fireable) {
    consider(firing - 1);
  }
  // With all else at hand, it has waited for a credit, or for the run to begin or end.
  if (fires_in_order(run.setup.nodes[call.node]) && cause.time < call.fireable &&
      (cause.maker == no_firing || cause.maker == causes.predecessor(firing))) {
    consider(last_to_end(run, call.fireable));
  }
  return cause;
}

}  // namespace

Path find_journey(const TracedRun& run, const Causes& causes, FiringId last) {
  std::vector<PathStep> steps;
  for (FiringId firing = last; firing != no_firing;) {
    const Causes::Arrival input = causes.last_fed_input(firing);
    const Time since =
        input.maker != no_firing ? run.firings[input.maker].end : start_of_work(run, firing);
    steps.push_back({firing, split_step(run, causes, firing, since, input)});
    firing = input.maker;
  }
  return path_of(std::move(steps));
}

Path find_critical_path(const TracedRun& run, const Causes& causes) {
  std::vector<PathStep> steps;
  // Firings that take no time could otherwise lead to each other.
  std::vector<bool> is_on_path(run.firings.size());
  for (FiringId firing = last_to_end(run, run.end); firing != no_firing && !is_on_path[firing];) {
    is_on_path[firing] = true;
    const Causes::Arrival cause = last_cause(run, causes, firing);
    const Time since = cause.maker != no_firing ? run.firings[cause.maker].end : run.start;
    steps.push_back({firing, split_step(run, causes, firing, since, cause)});
    firing = cause.maker;
  }
  return path_of(std::move(steps));
}

std::vector<Time> compute_by_node(const TracedRun& run, const Path& path) {
  std::vector<Time> times(run.setup.nodes.size());
  for (const PathStep& step : path.steps) {
    times[run.firings[step.firing].node] += step.split.compute;
  }
  return times;
}

}  // namespace tagflow::trace
