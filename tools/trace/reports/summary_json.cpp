#include <vector>

#include "trace/reports/reports.hpp"

namespace tagflow::trace {
namespace {

Json nodes_json(const TracedRun& run, const Summary& summary) {
  const std::vector<Time> critical = compute_by_node(run, summary.critical_path);
  std::vector<Time> credit_waits(run.setup.nodes.size());
  for (const CreditWait& wait : run.credit_waits) {
    credit_waits[wait.head] += wait.end - wait.start;
  }
  Json nodes = Json::array();
  for (NodeId id = 0; const NodeLoad& node : summary.load.nodes) {
    const std::string& group = run.setup.nodes[id].group;
    nodes.push_back({{"name", run.setup.nodes[id].name},
                     {"kind", to_string(run.setup.nodes[id].kind)},
                     {"group", group.empty() ? Json() : Json(group)},
                     {"count", node.count},
                     {"count_by_rank", node.counts},
                     {"skips", node.skips},
                     {"kernel_seconds", seconds(node.kernel)},
                     {"dispatch_seconds", seconds(node.dispatch)},
                     {"cpu_seconds", seconds(processor_time(node))},
                     {"blocked_seconds", seconds(node.blocked)},
                     {"preempted_seconds", seconds(node.preempted)},
                     {"wait_seconds", seconds(node.waited)},
                     {"credit_wait_seconds", seconds(credit_waits[id])},
                     {"critical_seconds", seconds(critical[id])}});
    ++id;
  }
  return nodes;
}

Json ranks_json(const TracedRun& run, const Load& load) {
  Json ranks = Json::array();
  for (std::size_t rank = 0; rank < load.busy.size(); ++rank) {
    const detail::RankRecord& record = run.setup.ranks[rank];
    Json workers = Json::array();
    for (int thread = 0; const Time busy : load.busy[rank]) {
      workers.push_back({{"use", share_of(busy, run)}, {"standby", thread++ >= record.workers}});
    }
    ranks.push_back({{"rank", rank},
                     {"host", record.host},
                     {"cores", record.cores},
                     {"host_cores", record.host_cores},
                     {"peak_memory_bytes", run.statuses[rank].peak_memory_bytes},
                     {"use", use_of_rank(load, run, static_cast<Rank>(rank))},
                     {"workers", workers}});
  }
  return ranks;
}

Json links_json(const Load& load) {
  Json links = Json::array();
  for (const LinkLoad& link : load.links) {
    links.push_back({{"from", link.from},
                     {"to", link.to},
                     {"bytes", link.bytes},
                     {"transfers", link.transfers},
                     {"loans", link.loans}});
  }
  return links;
}

Json bottleneck_json(const TracedRun& run, const Bottleneck& bottleneck) {
  return {{"kind", name_of(bottleneck.kind)},
          {"node", bottleneck.node ? Json(run.setup.nodes[*bottleneck.node].name) : Json()},
          {"finding", bottleneck.finding},
          {"advice", bottleneck.advice}};
}

}  // namespace

Json summary_json(const TracedRun& run, const Summary& summary) {
  Json slowest = Json::array();
  for (const FiringId firing : summary.slowest) {
    slowest.push_back(firing_json(run, firing));
  }
  Json critical_path = split_json(summary.critical_path.split);
  critical_path["firings"] = summary.critical_path.steps.size();
  Json json{{"program", run.setup.program},
            {"run", run.number},
            {"runs", run.runs},
            {"state", state_of(run)},
            {"error", run.ending && !run.ending->error.empty() ? Json(run.ending->error) : Json()},
            {"seconds", seconds(run.end - run.start)},
            {"lost_events", lost_events(run)},
            {"recovered", std::ranges::count(run.notes, NoteKind::recovery, &Note::kind)},
            {"nodes", nodes_json(run, summary)},
            {"ranks", ranks_json(run, summary.load)},
            {"links", links_json(summary.load)},
            {"latency",
             {{"ages", summary.passages.size()},
              {"p50_seconds", seconds(summary.latency.p50)},
              {"p99_seconds", seconds(summary.latency.p99)},
              {"max_seconds", seconds(summary.latency.max)}}},
            {"critical_path", critical_path},
            {"slowest", slowest},
            {"bottleneck", bottleneck_json(run, summary.bottleneck)}};
  json.update(timing_json(run, summary.timing));
  json["devices"] = devices_json(run, summary.load);
  return json;
}

}  // namespace tagflow::trace
