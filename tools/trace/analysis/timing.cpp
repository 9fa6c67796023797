#include "trace/analysis/timing.hpp"

#include <algorithm>
#include <map>

#include "deadlines/latencies.hpp"
#include "deadlines/timing_report.hpp"

namespace tagflow::trace {
namespace {

template <class Thing>
Ranking<Thing> ranked(const std::map<Thing, std::uint64_t>& counts) {
  Ranking<Thing> ranking(counts.begin(), counts.end());
  std::ranges::sort(ranking, [](const auto& one, const auto& other) {
    return one.second != other.second ? one.second > other.second : one.first < other.first;
  });
  return ranking;
}

LiveReport count_fates(const TracedRun& run, NodeId head) {
  LiveReport report{.name = run.setup.nodes[head].name};
  detail::Latencies latencies;
  for (const Incident& incident : run.incidents) {
    if (incident.node != head) {
      continue;
    }
    count_fate(incident.kind, report);
    if (is_delivery(incident.kind)) {
      latencies.add(std::chrono::nanoseconds(incident.end - incident.start));
    }
  }
  report.produced = report.delivered + report.dropped;
  return with_latencies(std::move(report), latencies);
}

StreamTiming measure_stream(const TracedRun& run, NodeId head, const std::vector<Miss>& misses) {
  std::map<Delay, std::uint64_t> delays;
  std::map<NodeId, std::uint64_t> expired_before;
  for (const Miss& miss : misses) {
    if (run.incidents[miss.incident].node != head) {
      continue;
    }
    if (miss.delay) {
      ++delays[*miss.delay];
    }
    if (miss.expired_before) {
      ++expired_before[*miss.expired_before];
    }
  }
  return {head, count_fates(run, head), ranked(delays), ranked(expired_before)};
}

RaceTiming measure_race(const TracedRun& run, NodeId race) {
  DeadlineReport report{.name = run.setup.nodes[race].name};
  for (const Incident& incident : run.incidents) {
    if (incident.node == race) {
      count_result(incident.kind, report);
    }
  }
  return {race, std::move(report)};
}

bool is_last_source_live(const TracedRun& run) {
  const Call* last = nullptr;
  for (const Call& call : run.firings) {
    if (has_tag(call) && is_source(run.setup.nodes[call.node]) &&
        (last == nullptr || call.end > last->end)) {
      last = &call;
    }
  }
  // A choice of ages may hold nothing but missed slots.
  return last != nullptr ? is_live(run.setup.nodes[last->node])
                         : std::ranges::any_of(run.setup.nodes, is_live);
}

}  // namespace

Timing measure_timing(const TracedRun& run, const Causes& causes) {
  Timing timing{.misses = explain_misses(run, causes)};
  for (NodeId node = 0; node < run.setup.nodes.size(); ++node) {
    if (is_live(run.setup.nodes[node])) {
      timing.streams.push_back(measure_stream(run, node, timing.misses));
    }
    if (is_race(run.setup.nodes[node])) {
      timing.races.push_back(measure_race(run, node));
    }
  }
  if (run.ending) {
    timing.groups = run.ending->groups;
  }
  timing.is_paced = !timing.streams.empty() && is_last_source_live(run);
  return timing;
}

}  // namespace tagflow::trace
