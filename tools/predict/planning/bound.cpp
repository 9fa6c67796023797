#include "predict/planning/bound.hpp"

#include <boost/dynamic_bitset.hpp>

#include <algorithm>

#include "transport/backoff.hpp"

namespace tagflow::predict {
namespace {

using TaskSet = boost::dynamic_bitset<>;

/// A transfer may wait for the longest pause between polls at both ends.
constexpr double worst_polling_seconds =
    2 * std::chrono::duration<double>(detail::Backoff::longest_pause).count();

/// For each task, those of its rank that come neither before nor after it, and so may hold it up.
std::vector<TaskSet> find_rivals(const TaskGraph& graph, const Schedule& schedule) {
  const std::size_t count = graph.tasks.size();
  std::vector<TaskSet> ancestors(count, TaskSet(count));
  std::vector<TaskSet> rivals(count, TaskSet(count));
  for (TaskId task = 0; task < count; ++task) {
    for (const Task::Input& input : graph.tasks[task].inputs) {
      (ancestors[task] |= ancestors[input.maker]).set(input.maker);
    }
    for (TaskId other = 0; other < task; ++other) {
      if (!ancestors[task][other] &&
          schedule.ranks[graph.tasks[other].unit] == schedule.ranks[graph.tasks[task].unit]) {
        rivals[task].set(other);
        rivals[other].set(task);
      }
    }
  }
  return rivals;
}

/// Each with the handling of its tokens at its end of the wire, and on a host whose cores are busy.
std::vector<double> find_worst_lengths(const TaskGraph& graph, const Schedule& schedule,
                                       const Costs& costs) {
  const detail::Machine machine = machine_of(costs.profile, costs.size);
  const int neighbours = std::min(machine.ranks_per_host, costs.size.ranks) * costs.size.workers;
  const double crowded = std::min(core_speed(machine, static_cast<std::size_t>(neighbours)), 1.0);
  std::vector<double> lengths(graph.tasks.size());
  for (TaskId id = 0; const Task& task : graph.tasks) {
    const Rank rank = schedule.ranks[task.unit];
    lengths[id] = seconds_on(rank, task.seconds.worst, costs) / crowded;
    for (const auto& [maker, bytes] : task.inputs) {
      if (schedule.ranks[graph.tasks[maker].unit] != rank) {
        lengths[maker] += handling_seconds(bytes.worst, costs);
        lengths[id] += handling_seconds(bytes.worst, costs);
      }
    }
    ++id;
  }
  return lengths;
}

double sum_over(const TaskSet& tasks, const std::vector<double>& lengths) {
  double sum = 0;
  for (std::size_t task = tasks.find_first(); task != TaskSet::npos; task = tasks.find_next(task)) {
    sum += lengths[task];
  }
  return sum;
}

/// What the other tasks of an exclusive node add by taking turns. One worker has them do so anyway.
double wait_for_turn(const TaskGraph& graph, const Task& task, TaskSet rivals,
                     const std::vector<double>& lengths, int workers) {
  if (!task.is_exclusive || workers == 1) {
    return 0;
  }
  for (std::size_t other = 0; other < rivals.size(); ++other) {
    rivals[other] &= graph.tasks[other].node == task.node;
  }
  return sum_over(rivals, lengths);
}

/// The bytes that pass each rank's link in an age. A token may have to queue behind them all.
std::vector<double> find_worst_traffic(const TaskGraph& graph, const Schedule& schedule,
                                       const Costs& costs) {
  std::vector<double> traffic(static_cast<std::size_t>(costs.size.ranks));
  for (const Task& task : graph.tasks) {
    for (const auto& [maker, bytes] : task.inputs) {
      const auto from = static_cast<std::size_t>(schedule.ranks[graph.tasks[maker].unit]);
      const auto to = static_cast<std::size_t>(schedule.ranks[task.unit]);
      if (from != to) {
        traffic[from] += bytes.worst;
        traffic[to] += bytes.worst;
      }
    }
  }
  return traffic;
}

}  // namespace

// A fireable task waits only while all its rank's workers are busy with its rivals. Each of those
// fires once, so one that may have held up the task's maker is not counted again.
double latency_bound(const TaskGraph& graph, const Schedule& schedule, const Costs& costs) {
  const std::vector<TaskSet> rivals = find_rivals(graph, schedule);
  const std::vector<double> lengths = find_worst_lengths(graph, schedule, costs);
  const std::vector<double> traffic = find_worst_traffic(graph, schedule, costs);
  const auto wait_for = [&](const TaskSet& tasks) {
    return sum_over(tasks, lengths) / costs.size.workers;
  };
  std::vector<double> ends(graph.tasks.size());
  for (TaskId id = 0; const Task& task : graph.tasks) {
    double start = task.inputs.empty() ? wait_for(rivals[id]) : 0;
    for (const Task::Input& input : task.inputs) {
      const auto from = static_cast<std::size_t>(schedule.ranks[graph.tasks[input.maker].unit]);
      const auto to = static_cast<std::size_t>(schedule.ranks[task.unit]);
      const double crossing =
          from == to ? 0 : worst_polling_seconds + wire_seconds(traffic[from] + traffic[to], costs);
      start = std::max(start,
                       ends[input.maker] + crossing + wait_for(rivals[id] - rivals[input.maker]));
    }
    ends[id] =
        start + wait_for_turn(graph, task, rivals[id], lengths, costs.size.workers) + lengths[id];
    ++id;
  }
  return std::ranges::max(ends);
}

}  // namespace tagflow::predict
