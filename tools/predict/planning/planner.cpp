#include "predict/planning/planner.hpp"

#include <fmt/core.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "predict/planning/bound.hpp"
#include "predict/replay.hpp"
#include "trace/analysis/latency.hpp"
#include "trace/model/stand_in_graph.hpp"

namespace tagflow::predict {
namespace {

detail::Plan plan_of(const TracedRun& run, const TaskGraph& graph, const Schedule& schedule,
                     Size size) {
  detail::Plan plan{.ranks = size.ranks, .workers = size.workers};
  for (NodeId node = 0; node < run.setup.nodes.size(); ++node) {
    plan.nodes.push_back({run.setup.nodes[node].name, schedule.ranks[graph.units_of_nodes[node]]});
  }
  for (const TaskId id : schedule.order) {
    const Task& task = graph.tasks[id];
    plan.steps.push_back({task.node, task.path, schedule.ranks[task.unit]});
  }
  return plan;
}

std::string spell_step(const detail::Plan& plan, const detail::Plan::Step& step) {
  const std::string name = trace::printable(plan.nodes[step.node].name);
  return step.path.empty() ? name : fmt::format("{}[{}]", name, fmt::join(step.path, "]["));
}

std::string spell_rank(const detail::Plan& plan, Rank rank) {
  constexpr std::size_t most_shown = 12;
  std::vector<std::string> steps;
  for (const detail::Plan::Step& step : plan.steps) {
    if (step.rank == rank) {
      steps.push_back(spell_step(plan, step));
    }
  }
  if (const std::size_t count = steps.size(); count > most_shown) {
    steps.resize(most_shown);
    steps.push_back(fmt::format("and {} more", count - most_shown));
  }
  return fmt::format("  rank {}: {}{}\n", rank, steps.empty() ? "nothing" : "",
                     fmt::join(steps, ", "));
}

}  // namespace

detail::Plan make_plan(const TracedRun& run, const MachineProfile& profile, Size size) {
  const Script script(run);
  const detail::Layout layout(trace::rebuild_graph(run.setup),
                              cluster_of(machine_of(profile, size)));
  const TaskGraph graph = find_task_graph(run, layout);
  const Costs costs{profile, size};
  const Schedule schedule = find_schedule(graph, costs);
  detail::Plan plan = plan_of(run, graph, schedule, size);

  // The search's own model is rough, so the latency comes from the real scheduler.
  const TracedRun replayed = replay_planned({script, profile, size}, plan);
  const trace::Quantiles latency = latency_of(find_passages(replayed, trace::Causes(replayed)));
  plan.expected_latency_seconds = trace::seconds(latency.p50);
  plan.latency_bound_seconds = latency_bound(graph, schedule, costs);
  return plan;
}

std::string plan_text(const detail::Plan& plan) {
  std::string text = "Each age fires, in this order:\n";
  for (Rank rank = 0; rank < plan.ranks; ++rank) {
    text += spell_rank(plan, rank);
  }
  const auto spell = [](double time) { return trace::spell_time(static_cast<Time>(time * 1e9)); };
  return fmt::format("{}Expected latency: {}\nBound, from the worst traced times: {}\n", text,
                     spell(plan.expected_latency_seconds), spell(plan.latency_bound_seconds));
}

trace::Json plan_json(const detail::Plan& plan) {
  return {{"ranks", plan.ranks},
          {"workers", plan.workers},
          {"expected_latency_seconds", plan.expected_latency_seconds},
          {"latency_bound_seconds", plan.latency_bound_seconds}};
}

}  // namespace tagflow::predict
