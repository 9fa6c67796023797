#include "protocol/stall_detector.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

namespace tagflow::detail {
namespace {

std::string describe_wait(const Graph& graph, const Wait& wait) {
  const Node& node = graph[wait.node];
  const std::string missing = wait.input
                                  ? fmt::format("input {} from \"{}\"", *wait.input,
                                                graph[node.inputs[*wait.input].producer.node].name)
                                  : "credit";
  return fmt::format("\"{}\" at age {} waits for {}", node.name, wait.age, missing);
}

}  // namespace

std::optional<Probe> StallDetector::tick(Clock::time_point now) {
  if (unanswered_ > 0 || (next_wave_ && now < *next_wave_)) {
    return std::nullopt;
  }
  // A wave costs the coordinator two messages for each rank.
  const auto period = std::chrono::milliseconds(std::max(500, ranks_));
  const bool is_first_tick = !std::exchange(next_wave_, now + period);
  return is_first_tick ? std::nullopt : std::optional(start_wave());
}

StallDetector::Finding StallDetector::on(const Count& count) {
  sum_.begun += count.begun;
  sum_.ended += count.ended;
  sum_.waits.insert(sum_.waits.end(), count.waits.begin(), count.waits.end());
  if (--unanswered_ > 0) {
    return {};
  }
  if (const std::optional<std::uint64_t> ended = std::exchange(suspect_total_, std::nullopt)) {
    return {.waits = sum_.begun == *ended ? std::optional(sum_.waits) : std::nullopt};
  }
  if (sum_.begun != sum_.ended) {
    return {};
  }
  suspect_total_ = sum_.ended;
  return {.probe = start_wave()};
}

Probe StallDetector::start_wave() {
  unanswered_ = ranks_;
  sum_ = {};
  return {.wants_waits = suspect_total_.has_value()};
}

Failure describe_stall(const Graph& graph, std::vector<Wait> waits) {
  // A missing input is what the user sees; a lack of credit is why it is missing.
  std::ranges::sort(waits, {}, [](const Wait& wait) { return std::tuple(!wait.input, wait.node); });
  std::vector<std::string> clauses;
  clauses.reserve(waits.size());
  for (const Wait& wait : waits) {
    clauses.push_back(describe_wait(graph, wait));
  }
  const std::string reason =
      fmt::format("{}. Streams that are zipped must keep within a window of each other",
                  fmt::join(clauses, "; "));
  Failure failure{.phase = Failure::Phase::stalled,
                  .message = "stalled: " + reason,
                  .origin = {.reason = reason}};
  if (!waits.empty()) {
    failure.origin.node = graph[waits.front().node].name;
    failure.origin.tag = Tag{.age = waits.front().age};
  }
  return failure;
}

}  // namespace tagflow::detail
