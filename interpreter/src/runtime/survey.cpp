#include "runtime/survey.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/offloading.hpp>
#include <tagflow/interpreter/roll_call.hpp>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

namespace tagflow::detail {
namespace {

/// Why one rank cannot fire a node.
struct Obstacle {
  NodeId node = 0;
  std::string reason;
  bool refuses_run = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(node, reason, refuses_run);
  }
};

using Obstacles = std::vector<Obstacle>;

Obstacles meet_requirements(const Graph& graph, Seat seat) {
  Obstacles obstacles;
  for (const NodeId node : graph.ids()) {
    try {
      const std::shared_ptr<Requirement>& requirement = graph[node].requirement;
      if (std::optional<std::string> lack =
              requirement ? requirement->meet(seat.place_on_host) : std::nullopt) {
        obstacles.push_back({node, std::move(*lack)});
      }
    } catch (...) {
      obstacles.push_back({node, current_exception_message(), true});
      break;
    }
  }
  return obstacles;
}

[[noreturn]] void refuse_for(const Obstacle& obstacle, const Node& node, Rank rank) {
  throw Error(
      fmt::format("node \"{}\" failed to start on rank {}: {}", node.name, rank, obstacle.reason),
      {.node = node.name, .rank = rank, .reason = obstacle.reason});
}

/// Gives each different reason once.
[[noreturn]] void refuse_everywhere(const Node& node) {
  std::set<std::string> given;
  std::string reasons;
  for (const auto& [rank, reason] : node.unfit) {
    if (given.insert(reason).second) {
      reasons += rank == 0 ? reason : fmt::format("; on rank {}, {}", rank, reason);
    }
  }
  const char* verdict = node.unfit.size() == 1 ? "cannot run" : "can run on no rank";
  throw Error(fmt::format("node \"{}\" {}: {}", node.name, verdict, reasons),
              {.node = node.name, .reason = reasons});
}

}  // namespace

void survey_ranks(Engine& engine, Graph& graph) {
  const auto has_requirement = [&graph](NodeId node) { return graph[node].requirement != nullptr; };
  if (std::ranges::none_of(graph.ids(), has_requirement)) {
    return;
  }
  // Ranks that have built other graphs thus ask another question, and are refused.
  const std::string question = fmt::format("requirements of {}", fingerprint(graph));
  const std::vector<Obstacles> answers = ask_every_rank<Obstacles>(
      engine, question, [&graph](Seat seat) { return meet_requirements(graph, seat); });
  for (Rank rank = 0; const Obstacles& obstacles : answers) {
    for (const Obstacle& obstacle : obstacles) {
      if (obstacle.refuses_run) {
        refuse_for(obstacle, graph[obstacle.node], rank);
      }
      graph.mark_unfit(obstacle.node, rank, obstacle.reason);
    }
    ++rank;
  }
  for (const NodeId node : graph.ids()) {
    if (graph[node].unfit.size() == answers.size()) {
      refuse_everywhere(graph[node]);
    }
  }
}

}  // namespace tagflow::detail
