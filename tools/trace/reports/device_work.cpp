#include <algorithm>
#include <map>
#include <tuple>

#include "trace/reports/device_reports.hpp"

namespace tagflow::trace {
namespace {

detail::StreamId stream_of_firings(const TracedRun& run, NodeId node) {
  const auto& place = run.structure.nodes[node];
  return run.setup.nodes[node].inputs.empty() ? place.output_stream : place.input_stream;
}

/// By NodeId. A flat_map or an unordered farm numbers its items anew.
std::vector<Age> ages_along(const TracedRun& run, Age age, const Path& journey) {
  std::map<detail::StreamId, Age> by_stream;
  for (const PathStep& step : journey.steps) {
    const Call& call = run.firings[step.firing];
    by_stream[stream_of_firings(run, call.node)] = call.age;
  }
  std::vector<Age> ages;
  ages.reserve(run.setup.nodes.size());
  for (NodeId node = 0; node < run.setup.nodes.size(); ++node) {
    ages.push_back(by_stream.try_emplace(stream_of_firings(run, node), age).first->second);
  }
  return ages;
}

std::vector<std::string> folded_row(const TracedRun& run, const FoldedCommands& folded) {
  const DeviceCommand& first = folded.first;
  return {run.setup.nodes[first.node].name,
          std::string(name_of(first.action)),
          run.device_subjects[first.subject],
          std::to_string(run.devices[first.device].rank),
          std::to_string(folded.sum.count),
          first.action == DeviceAction::launch ? "-" : spell_bytes(folded.sum.amount),
          spell_time(first.start),
          spell_time(folded.end - first.start),
          spell_time(folded.sum.time)};
}

}  // namespace

std::vector<FoldedCommands> device_work_of_age(const TracedRun& run, Age age, const Path& journey) {
  const std::vector<Age> ages = ages_along(run, age, journey);
  std::vector<FoldedCommands> work;
  std::map<std::tuple<std::uint32_t, NodeId, DeviceAction, std::uint32_t>, std::size_t> places;
  for (const DeviceCommand& command : run.device_commands) {
    if (command.age != ages[command.node]) {
      continue;
    }
    const auto [entry, is_new] = places.try_emplace(
        {command.device, command.node, command.action, command.subject}, work.size());
    if (is_new) {
      work.push_back({.first = command});
    }
    FoldedCommands& folded = work[entry->second];
    folded.end = std::max(folded.end, command.end);
    add_to(folded.sum, command);
  }
  return work;
}

std::string device_work_text(const TracedRun& run, const std::vector<FoldedCommands>& work) {
  TableRows rows{{"node", "action", "of", "rank", "count", "bytes", "from", "over", "busy"}};
  for (const FoldedCommands& folded : work) {
    rows.push_back(folded_row(run, folded));
  }
  return work.empty() ? "" : "\nOn devices\n" + spell_table(rows, 3);
}

Json device_work_json(const TracedRun& run, const std::vector<FoldedCommands>& work) {
  Json rows = Json::array();
  for (const auto& [first, end, sum] : work) {
    rows.push_back({{"node", run.setup.nodes[first.node].name},
                    {"age", first.age},
                    {"action", name_of(first.action)},
                    {"subject", run.device_subjects[first.subject]},
                    {"rank", run.devices[first.device].rank},
                    {"device", run.devices[first.device].name},
                    {"count", sum.count},
                    {unit_of(first.action), sum.amount},
                    {"start_seconds", seconds(first.start)},
                    {"end_seconds", seconds(end)},
                    {"seconds", seconds(sum.time)}});
  }
  return rows;
}

}  // namespace tagflow::trace
