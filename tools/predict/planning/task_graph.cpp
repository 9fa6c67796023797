#include "predict/planning/task_graph.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <map>
#include <utility>

#include "plan/plan.hpp"
#include "trace/analysis/latency.hpp"

namespace tagflow::predict {
namespace {

using trace::NodeKind;

[[noreturn]] void refuse_dynamic(const trace::NodeRecord& node, std::string_view why) {
  throw Error(
      fmt::format("a plan needs a static graph, but node \"{}\" {}; `tagflow predict` takes any",
                  node.name, why),
      {.node = node.name});
}

void refuse_dynamic_nodes(const TracedRun& run) {
  for (NodeId id = 0; const trace::NodeRecord& node : run.setup.nodes) {
    const NodeId partner = run.structure.nodes[id++].partner;
    if (node.kind == NodeKind::choice) {
      refuse_dynamic(node, "chooses a way for each item");
    }
    if (node.kind == NodeKind::scatter && run.setup.nodes[partner].folds) {
      refuse_dynamic(node, "deals out a data farm, whose length only the data decides");
    }
    if (node.numbering == detail::Numbering::expanded) {
      refuse_dynamic(node, "gives any number of items for one");
    }
    if (node.numbering == detail::Numbering::by_arrival) {
      refuse_dynamic(node, "takes its items as they come");
    }
  }
}

/// Each stream has a window of its own, so several would have several ages in flight.
void refuse_several_streams(const TracedRun& run) {
  if (run.structure.streams.size() > 1) {
    const std::string& name = run.setup.nodes[run.structure.streams.back().head].name;
    throw Error(fmt::format("a plan is for one stream, but node \"{}\" starts another", name),
                {.node = name});
  }
}

Spread spread_of(std::vector<double> samples) {
  std::ranges::sort(samples);
  return {samples[samples.size() / 2], samples.back()};
}

/// Gathers the firings of all ages by node and path.
class TaskCollector {
 public:
  explicit TaskCollector(const TracedRun& run) : run_(run), tasks_of_firings_(run_.firings.size()) {
    for (FiringId firing = 0; firing < run_.firings.size(); ++firing) {
      if (has_tag(run_.firings[firing])) {
        samples_[key_of(firing)].push_back(firing);
      }
      if (samples_.size() > detail::Plan::most_steps) {
        throw Error(fmt::format("an age has over {} firings, which is a plan's limit",
                                detail::Plan::most_steps));
      }
    }
    // The keys' order is that of the graph, in which every maker comes first.
    for (TaskId task = 0; const auto& [key, firings] : samples_) {
      for (const FiringId firing : firings) {
        tasks_of_firings_[firing] = task;
      }
      firings_of_tasks_.push_back(firings.size());
      ++task;
    }
  }

  std::vector<Task> tasks() const {
    std::vector<Task> tasks;
    for (const auto& [key, firings] : samples_) {
      refuse_changing_parts(firings);
      tasks.push_back({.node = run_.structure.order[key.first],
                       .path = key.second,
                       .is_exclusive = run_.setup.nodes[run_.structure.order[key.first]].exclusive,
                       .seconds = seconds_of(firings),
                       .inputs = inputs_of_task(firings)});
    }
    return tasks;
  }

 private:
  using Key = std::pair<std::size_t, std::vector<std::uint64_t>>;

  Key key_of(FiringId firing) const {
    const std::vector<NodeId>& order = run_.structure.order;
    Key key(std::ranges::find(order, run_.firings[firing].node) - order.begin(), 0);
    for (const Index& index : tag_of(run_, firing).path) {
      key.second.push_back(static_cast<std::uint64_t>(index.coordinates().front()));
    }
    return key;
  }

  void refuse_changing_parts(const std::vector<FiringId>& firings) const {
    const FiringId scatter = run_.firings[firings.front()].context;
    if (scatter != trace::no_firing &&
        firings_of_tasks_[tasks_of_firings_[scatter]] != firings.size()) {
      refuse_dynamic(run_.setup.nodes[run_.firings[scatter].node],
                     "has not given the same number of parts for every item");
    }
  }

  Spread seconds_of(const std::vector<FiringId>& firings) const {
    std::vector<double> samples;
    for (const FiringId firing : firings) {
      const trace::Call& call = run_.firings[firing];
      const bool starts_age = trace::is_source(run_.setup.nodes[call.node]);
      // What a source waits for comes before its age.
      const Time start = starts_age ? start_of_work(run_, firing) : call.start;
      samples.push_back(trace::seconds(call.end - start + call.dispatch));
    }
    return spread_of(std::move(samples));
  }

  std::vector<Task::Input> inputs_of_task(const std::vector<FiringId>& firings) const {
    std::map<TaskId, std::vector<double>> bytes_by_maker;
    for (const FiringId firing : firings) {
      for (const trace::Token& token : inputs_of(run_, firing)) {
        // A state from the age before is there when the age begins.
        if (token.maker == trace::no_firing ||
            tasks_of_firings_[token.maker] >= tasks_of_firings_[firing]) {
          continue;
        }
        refuse_gap(token);
        bytes_by_maker[tasks_of_firings_[token.maker]].push_back(
            static_cast<double>(bytes_of(token)));
      }
    }
    std::vector<Task::Input> inputs;
    inputs.reserve(bytes_by_maker.size());
    for (const auto& [maker, bytes] : bytes_by_maker) {
      inputs.push_back({maker, spread_of(bytes)});
    }
    return inputs;
  }

  void refuse_gap(const trace::Token& token) const {
    if (token.content < static_cast<std::uint32_t>(detail::InputContent::first_size)) {
      refuse_dynamic(run_.setup.nodes[run_.firings[token.maker].node],
                     "drops or diverts some of its items");
    }
  }

  const TracedRun& run_;
  std::map<Key, std::vector<FiringId>> samples_;
  std::vector<TaskId> tasks_of_firings_;
  std::vector<std::size_t> firings_of_tasks_;
};

/// Whether a loan of a scatter's part takes in all the work on that part.
bool lends_whole_parts(const detail::Layout& layout, NodeId scatter) {
  const std::vector<detail::Port>& consumers = layout.consumers({scatter});
  const detail::Outlet last = layout.graph()[layout.links(scatter).partner].inputs.front().producer;
  return consumers.size() == 1 && layout.loan_end(consumers.front().node) == last;
}

void add_units(const detail::Layout& layout, TaskGraph& graph) {
  const detail::Placement& placement = layout.placement();
  std::map<NodeId, std::size_t> units_of_squads;
  for (const NodeId node : layout.graph().ids()) {
    const std::size_t unit =
        units_of_squads.emplace(placement.squads[node], units_of_squads.size()).first->second;
    graph.units.resize(units_of_squads.size());
    graph.units_of_nodes.push_back(unit);
    if (placement.pinned[node] || is_source(layout.graph()[node]) ||
        is_sink(layout.graph()[node])) {
      graph.units[unit].fixed_rank = placement.ranks[node];
    }
  }
}

/// A task belongs to the innermost of its parts that can be lent, or else to its node's squad.
void add_parts(const detail::Layout& layout, TaskGraph& graph) {
  const auto scatter_around = [&layout](NodeId node) {
    const bool closes = layout.graph()[node].kind == NodeKind::gather;
    return layout.links(closes ? layout.links(node).partner : node)
        .scope.value_or(detail::Outlet())
        .node;
  };
  std::map<std::pair<NodeId, std::vector<std::uint64_t>>, std::size_t> units_of_parts;
  for (Task& task : graph.tasks) {
    task.unit = graph.units_of_nodes[task.node];
    std::vector<std::uint64_t> path = task.path;
    for (NodeId scatter = scatter_around(task.node); scatter != detail::no_node && !path.empty();
         scatter = scatter_around(scatter)) {
      if (lends_whole_parts(layout, scatter)) {
        task.unit = units_of_parts.try_emplace({scatter, path}, graph.units.size()).first->second;
        graph.units.resize(std::max(graph.units.size(), task.unit + 1));
        break;
      }
      path.pop_back();
    }
  }
}

}  // namespace

TaskGraph find_task_graph(const TracedRun& run, const detail::Layout& layout) {
  refuse_dynamic_nodes(run);
  refuse_several_streams(run);
  TaskGraph graph{.tasks = TaskCollector(run).tasks(), .units = {}, .units_of_nodes = {}};
  if (graph.tasks.empty()) {
    throw Error("the run had no items, so there is nothing to plan from");
  }
  add_units(layout, graph);
  add_parts(layout, graph);
  return graph;
}

}  // namespace tagflow::predict
