#pragma once

#include <tagflow/graph/graph.hpp>
#include <tagflow/graph/tag.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tagflow::detail {

/// A static schedule for one age of a graph. docs/prediction.md describes its file.
struct Plan {
  static constexpr std::size_t most_steps = 10'000;

  struct PlacedNode {
    std::string name{};
    Rank rank = 0;
  };

  struct Step {
    NodeId node = 0;
    /// Its index in each enclosing context.
    std::vector<std::uint64_t> path{};
    Rank rank = 0;
  };

  int ranks = 1;
  /// On each rank.
  int workers = 1;
  double expected_latency_seconds = 0;
  double latency_bound_seconds = 0;
  /// By NodeId: where each fires, unless a step says otherwise.
  std::vector<PlacedNode> nodes{};
  /// A rank fires the first of its steps that is fireable.
  std::vector<Step> steps{};
};

std::string to_plan_text(const Plan& plan);

/// Throws UsageError, naming `path`, if `text` is not a whole plan that this version can follow.
Plan parse_plan(std::string_view text, const std::string& path);

/// Whether it was made for a graph with these nodes.
bool is_plan_for(const Plan& plan, const Graph& graph);

}  // namespace tagflow::detail
