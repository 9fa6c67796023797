#include "plan/timetable.hpp"

#include <memory>

namespace tagflow::detail {

Timetable::Timetable(const Plan& plan, const Graph& graph) {
  for (const NodeId node : graph.ids()) {
    has_own_pin_.push_back(graph[node].pin.has_value());
  }
  std::uint16_t turn = 0;
  for (const Plan::Step& step : plan.steps) {
    std::vector<Index> path;
    path.reserve(step.path.size());
    for (const std::uint64_t index : step.path) {
      path.push_back({static_cast<std::int64_t>(index)});
    }
    slots_[{step.node, std::move(path)}] = {++turn, step.rank};
  }
}

Timetable::Slot Timetable::slot_of(const Instruction& instruction, Rank own_rank) const {
  const auto found = slots_.find({instruction.node, to_tag(instruction.position).path});
  return found != slots_.end() ? found->second : Slot{.rank = own_rank};
}

bool is_planned_elsewhere(const Instruction& instruction, const Layout& layout) {
  const Timetable* timetable = layout.cluster().timetable.get();
  return timetable != nullptr && instruction.turn == 0 && instruction.position.depth > 0 &&
         layout.plan(instruction.node).inputs == 1 && layout.loan_end(instruction.node) &&
         timetable->slot_of(instruction, layout.rank()).rank != layout.rank();
}

Layout planned_layout(Graph graph, Cluster cluster, const Plan& plan) {
  cluster.timetable = std::make_shared<const Timetable>(plan, graph);
  for (const NodeId node : graph.ids()) {
    graph.pin(node, plan.nodes[node].rank);
  }
  cluster.window = 1;
  cluster.largest_batch = 1;
  cluster.fusion = false;
  return {std::move(graph), std::move(cluster)};
}

}  // namespace tagflow::detail
