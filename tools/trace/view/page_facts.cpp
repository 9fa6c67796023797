#include "trace/view/page_facts.hpp"

#include "trace/reports/reports.hpp"
#include "trace/view/lanes.hpp"

namespace tagflow::trace {
namespace {

Json node_facts(const TracedRun& run, const Load& load, const Layout& layout) {
  Json nodes = Json::array();
  for (NodeId id = 0; id < run.setup.nodes.size(); ++id) {
    const NodeRecord& node = run.setup.nodes[id];
    const NodeBox& box = layout.boxes[id];
    nodes.push_back({{"name", node.name},
                     {"kind", to_string(node.kind)},
                     {"only_steers", only_steers(node)},
                     {"deadline", node.deadline},
                     {"count", load.nodes[id].count},
                     {"skips", load.nodes[id].skips},
                     {"kernel", load.nodes[id].kernel},
                     {"blocked", load.nodes[id].blocked},
                     {"waited", load.nodes[id].waited},
                     {"caption", box.caption},
                     {"x", box.x},
                     {"y", box.y},
                     {"width", box.width},
                     {"height", box.height}});
  }
  return nodes;
}

Json edge_facts(const TracedRun& run, const Layout& layout) {
  Json edges = Json::array();
  for (const EdgeCurve& curve : layout.curves) {
    const NodeRecord& producer = run.setup.nodes[curve.from.node];
    edges.push_back({{"from", curve.from.node},
                     {"to", curve.to},
                     {"input", curve.input ? Json(*curve.input) : Json()},
                     {"type", curve.input ? producer.outputs[curve.from.output].type : ""},
                     {"goes_back", curve.goes_back},
                     {"path", curve.path}});
  }
  return edges;
}

Json rank_facts(const TracedRun& run) {
  Json ranks = Json::array();
  for (std::size_t rank = 0; rank < run.setup.ranks.size(); ++rank) {
    ranks.push_back({{"host", run.setup.ranks[rank].host},
                     {"workers", run.setup.ranks[rank].workers},
                     {"peak_memory", run.statuses[rank].peak_memory_bytes},
                     {"lost_events", run.statuses[rank].lost_events}});
  }
  return ranks;
}

Json lane_facts(const TracedRun& run, const Load& load) {
  Json lanes = Json::array();
  for (const TimelineLane& lane : timeline_lanes(run, load)) {
    lanes.push_back({{"rank", lane.rank},
                     {"name", lane.name},
                     {"first", lane.first},
                     {"end", lane.end},
                     {"use", lane.use}});
  }
  return lanes;
}

Json ending_facts(const detail::EndRecord& ending) {
  Json stalls = Json::array();
  for (const detail::StallRecord& stall : ending.stalls) {
    stalls.push_back({{"node", stall.node},
                      {"age", stall.age},
                      {"input", stall.input == detail::lacks_credit ? Json() : Json(stall.input)}});
  }
  return {{"cancelled", ending.cancelled}, {"error", ending.error}, {"stalls", stalls}};
}

Json bottleneck_facts(const Bottleneck& bottleneck) {
  return {{"kind", name_of(bottleneck.kind)},
          {"node", bottleneck.node ? Json(*bottleneck.node) : Json()},
          {"finding", bottleneck.finding},
          {"advice", bottleneck.advice}};
}

Json split_facts(const TimeSplit& split) {
  return {{"compute", split.compute},
          {"queue", split.queue},
          {"network", split.network},
          {"order", split.order}};
}

}  // namespace

Json page_facts(const TracedRun& run, const Summary& summary, const Layout& layout) {
  const Quantiles& latency = summary.latency;
  return {{"program", run.setup.program},
          {"number", run.number},
          {"runs", run.runs},
          {"start", run.start},
          {"end", run.end},
          {"ending", run.ending ? ending_facts(*run.ending) : Json()},
          {"graph", {{"width", layout.width}, {"height", layout.height}}},
          {"nodes", node_facts(run, summary.load, layout)},
          {"edges", edge_facts(run, layout)},
          {"ranks", rank_facts(run)},
          {"lanes", lane_facts(run, summary.load)},
          {"devices", devices_json(run, summary.load)},
          {"device_subjects", run.device_subjects},
          {"use", use_of_workers(summary.load, run)},
          {"latency", {{"p50", latency.p50}, {"p99", latency.p99}, {"max", latency.max}}},
          {"path_split", split_facts(summary.critical_path.split)},
          {"is_paced", summary.timing.is_paced},
          {"timing", timing_json(run, summary.timing)},
          {"slowest", summary.slowest},
          {"bottleneck", bottleneck_facts(summary.bottleneck)}};
}

}  // namespace tagflow::trace
