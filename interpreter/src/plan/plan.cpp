#include "plan/plan.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <stdexcept>

namespace tagflow::detail {

// A member's name is its key in stored plans.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan::PlacedNode, name, rank)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan::Step, node, path, rank)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, ranks, workers, expected_latency_seconds,
                                   latency_bound_seconds, nodes, steps)

namespace {

constexpr std::string_view plan_format = "tagflow-plan";
constexpr int plan_version = 1;

void check_numbers(const Plan& plan) {
  const auto is_rank = [&plan](Rank rank) { return rank >= 0 && rank < plan.ranks; };
  const auto is_node = [&plan](NodeId node) { return node < plan.nodes.size(); };
  if (plan.workers < 1 || plan.steps.size() > Plan::most_steps) {
    throw std::runtime_error("it has no workers, or too many steps");
  }
  if (!std::ranges::all_of(plan.nodes, is_rank, &Plan::PlacedNode::rank) ||
      !std::ranges::all_of(plan.steps, is_rank, &Plan::Step::rank) ||
      !std::ranges::all_of(plan.steps, is_node, &Plan::Step::node)) {
    throw std::runtime_error("it names a rank or a node that it does not have");
  }
}

}  // namespace

std::string to_plan_text(const Plan& plan) {
  nlohmann::json json = plan;
  json["format"] = plan_format;
  json["version"] = plan_version;
  return json.dump(1) + '\n';
}

Plan parse_plan(std::string_view text, const std::string& path) {
  nlohmann::json json = nlohmann::json::parse(text, nullptr, false, true);
  if (!json.is_object() || json["format"] != plan_format || !json["version"].is_number()) {
    throw UsageError(fmt::format(
        "\"{}\" is not a whole plan, as JSON in UTF-8; `tagflow plan` makes one", path));
  }
  if (json["version"] > plan_version) {
    throw UsageError(fmt::format("the plan \"{}\" has version {}, and needs a newer Tagflow", path,
                                 json["version"].dump()));
  }
  try {
    Plan plan = json;
    check_numbers(plan);
    return plan;
  } catch (const std::exception& error) {
    throw UsageError(fmt::format("the plan \"{}\" is damaged: {}", path, error.what()));
  }
}

bool is_plan_for(const Plan& plan, const Graph& graph) {
  const auto name_in_graph = [&graph](NodeId node) { return graph[node].name; };
  return std::ranges::equal(plan.nodes, graph.ids(), {}, &Plan::PlacedNode::name, name_in_graph);
}

}  // namespace tagflow::detail
