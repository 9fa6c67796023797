#include "inspection/status_board.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text/spelling.hpp"

namespace tagflow::detail {

bool StatusBoard::begin() {
  if (phase_ != Phase::free) {
    return false;
  }
  phase_ = Phase::collecting;
  since_.reset();
  answers_.clear();
  return true;
}

std::optional<std::string> StatusBoard::take_text(Clock::time_point now) {
  if (phase_ == Phase::free) {
    return std::nullopt;
  }
  since_ = since_.value_or(now);
  const Clock::duration waited = now - *since_;
  if (phase_ == Phase::resting) {
    phase_ = waited < std::chrono::milliseconds(250) ? Phase::resting : Phase::free;
    return std::nullopt;
  }
  if (std::ssize(answers_) < layout_.ranks() && waited < std::chrono::seconds(1)) {
    return std::nullopt;
  }
  phase_ = Phase::resting;
  std::string text = "the run so far:\n" + spell_counts() + spell_calls();
  text.pop_back();
  return text;
}

std::string StatusBoard::spell_counts() const {
  constexpr std::size_t most_columns = 8;
  const bool shows_ranks = layout_.ranks() > 1 && answers_.size() <= most_columns;
  TableRows rows{{"node", "fired"}};
  for (const auto& [rank, status] : answers_) {
    rows.front().push_back(fmt::format("rank {}", rank));
  }
  for (const NodeId node : layout_.graph().ids()) {
    std::vector<std::string> row{layout_.graph()[node].name, ""};
    std::uint64_t total = 0;
    for (const auto& [rank, status] : answers_) {
      total += status.instructions[node];
      row.push_back(std::to_string(status.instructions[node]));
    }
    row[1] = std::to_string(total);
    if (layout_.plan(node).kernel != nullptr) {
      rows.push_back(std::move(row));
    }
  }
  for (std::vector<std::string>& row : rows) {
    row.resize(shows_ranks ? row.size() : 2);
  }
  return spell_table(rows);
}

std::string StatusBoard::spell_calls() const {
  TableRows rows;
  for (Rank rank = 0; rank < layout_.ranks(); ++rank) {
    const std::string name = fmt::format("rank {}:", rank);
    if (!answers_.contains(rank) || answers_.at(rank).calls.empty()) {
      rows.push_back({name, answers_.contains(rank) ? "idle" : "does not answer"});
      continue;
    }
    for (const RunningCall& call : answers_.at(rank).calls) {
      rows.push_back(
          {name, fmt::format("\"{}\" at age {}, {} for {:.1f} s", layout_.graph()[call.node].name,
                             call.age, call.is_waiting ? "waiting" : "running",
                             std::chrono::duration<double>(call.time).count())});
    }
  }
  return spell_table(rows, 2);
}

}  // namespace tagflow::detail
