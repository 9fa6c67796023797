#include "plan/plan.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <stdexcept>

#include "json_text.hpp"

namespace tagflow::detail {
namespace {

constexpr std::string_view plan_format = "tagflow-plan";
constexpr int plan_version = 1;

}  // namespace

struct PlanHeading {
  std::string format{plan_format};
  int version = plan_version;
};

template <class Archive>
void serialize(Archive& archive, PlanHeading& heading) {
  archive(cereal::make_nvp("format", heading.format), cereal::make_nvp("version", heading.version));
}

template <class Archive>
void serialize(Archive& archive, Plan::PlacedNode& node) {
  archive(cereal::make_nvp("name", node.name), cereal::make_nvp("rank", node.rank));
}

template <class Archive>
void serialize(Archive& archive, Plan::Step& step) {
  archive(cereal::make_nvp("node", step.node), cereal::make_nvp("path", step.path),
          cereal::make_nvp("rank", step.rank));
}

template <class Archive>
void serialize(Archive& archive, Plan& plan) {
  using cereal::make_nvp;
  PlanHeading heading;
  serialize(archive, heading);
  archive(make_nvp("ranks", plan.ranks), make_nvp("workers", plan.workers),
          make_nvp("expected_latency_seconds", plan.expected_latency_seconds),
          make_nvp("latency_bound_seconds", plan.latency_bound_seconds),
          make_nvp("nodes", plan.nodes), make_nvp("steps", plan.steps));
}

namespace {

/// Zero if it is no plan at all.
int version_of_plan(std::string_view text) {
  try {
    const auto heading = read_json_object<PlanHeading>(text);
    return heading.format == plan_format ? heading.version : 0;
  } catch (const std::runtime_error&) {
    return 0;
  }
}

void check_numbers(const Plan& plan) {
  const auto is_rank = [&plan](Rank rank) { return rank >= 0 && rank < plan.ranks; };
  const auto is_node = [&plan](NodeId node) { return node < plan.nodes.size(); };
  if (plan.workers < 1 || plan.steps.size() > Plan::most_steps ||
      !std::ranges::all_of(plan.nodes, is_rank, &Plan::PlacedNode::rank) ||
      !std::ranges::all_of(plan.steps, is_rank, &Plan::Step::rank) ||
      !std::ranges::all_of(plan.steps, is_node, &Plan::Step::node)) {
    throw std::runtime_error("it names a rank or a node that it does not have");
  }
}

}  // namespace

std::string to_plan_text(const Plan& plan) {
  using Options = cereal::JSONOutputArchive::Options;
  constexpr int digits = 9;
  return write_json_object(plan, Options(digits, Options::IndentChar::space, 1)) + '\n';
}

Plan parse_plan(std::string_view text, const std::string& path) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  const int version = version_of_plan(text);
  if (version < 1) {
    throw UsageError(fmt::format(
        "\"{}\" is not a whole plan, as JSON in UTF-8; `tagflow plan` makes one", path));
  }
  if (version > plan_version) {
    throw UsageError(
        fmt::format("the plan \"{}\" has version {}, and needs a newer Tagflow", path, version));
  }
  try {
    Plan plan = read_json_object<Plan>(text);
    check_numbers(plan);
    return plan;
  } catch (const std::runtime_error& error) {
    throw UsageError(fmt::format("the plan \"{}\" is damaged: {}", path, error.what()));
  }
}

bool is_plan_for(const Plan& plan, const Graph& graph) {
  const auto name_in_graph = [&graph](NodeId node) { return graph[node].name; };
  return std::ranges::equal(plan.nodes, graph.ids(), {}, &Plan::PlacedNode::name, name_in_graph);
}

}  // namespace tagflow::detail
