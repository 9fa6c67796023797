#include "trace/reports/reports.hpp"

namespace tagflow::trace {
namespace {

Json delays_json(const TracedRun& run, const Ranking<Delay>& ranking) {
  Json delays = Json::array();
  for (const auto& [delay, ages] : ranking) {
    delays.push_back(delay_json(run, delay));
    delays.back()["ages"] = ages;
  }
  return delays;
}

Json expiries_json(const TracedRun& run, const Ranking<NodeId>& ranking) {
  Json expiries = Json::array();
  for (const auto& [node, ages] : ranking) {
    expiries.push_back({{"node", run.setup.nodes[node].name}, {"ages", ages}});
  }
  return expiries;
}

Json stream_json(const TracedRun& run, const StreamTiming& stream) {
  const NodeRecord& head = run.setup.nodes[stream.head];
  const LiveReport& report = stream.report;
  return {{"name", report.name},
          {"deadline_seconds", seconds(head.deadline)},
          {"strictness", name_of(head.strictness)},
          {"produced", report.produced},
          {"delivered", report.delivered},
          {"late", report.late},
          {"dropped", report.dropped},
          {"drops",
           {{"no_credit", report.drops.no_credit},
            {"no_time", report.drops.no_time},
            {"no_slot", report.drops.no_slot},
            {"expired", report.drops.expired}}},
          {"missed_slots", report.missed_slots},
          {"latency",
           {{"p50_seconds", report.p50_latency.count()},
            {"p99_seconds", report.p99_latency.count()},
            {"max_seconds", report.max_latency.count()}}},
          {"delays", delays_json(run, stream.delays)},
          {"expired_before", expiries_json(run, stream.expired_before)}};
}

Json race_json(const TracedRun& run, const RaceTiming& race) {
  return {{"name", race.report.name},
          {"budget_seconds", seconds(run.setup.nodes[race.race].budget)},
          {"best", race.report.best},
          {"fallbacks", race.report.fallbacks},
          {"untried", race.report.untried}};
}

}  // namespace

Json timing_json(const TracedRun& run, const Timing& timing) {
  Json json{{"live", Json::array()}, {"deadlines", Json::array()}, {"groups", Json::array()}};
  for (const StreamTiming& stream : timing.streams) {
    json["live"].push_back(stream_json(run, stream));
  }
  for (const RaceTiming& race : timing.races) {
    json["deadlines"].push_back(race_json(run, race));
  }
  for (const GroupReport& group : timing.groups) {
    json["groups"].push_back({{"name", group.name},
                              {"required", group.required},
                              {"feasible", group.feasible},
                              {"obtained", group.obtained}});
  }
  return json;
}

}  // namespace tagflow::trace
