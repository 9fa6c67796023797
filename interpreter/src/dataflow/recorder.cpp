#include "dataflow/recorder.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include "trace/process_facts.hpp"
#include "trace/records.hpp"

namespace tagflow::detail {
namespace {

/// Room for 40 ms of the quickest firings, which is what a busy system may keep the monitor
/// waiting.
constexpr std::int64_t trace_bytes_a_worker = std::int64_t{8} << 20;

LaneNumber lanes_before(Rank rank, const Cluster& cluster) {
  std::size_t lanes = 0;
  for (const int workers : std::span(cluster.workers).first(static_cast<std::size_t>(rank))) {
    lanes += static_cast<std::size_t>(lanes_for(workers));
  }
  return static_cast<LaneNumber>(lanes);
}

PageBudget make_budget(const Layout& layout, bool keeps_events) {
  if (lanes_before(layout.ranks(), layout.cluster()) > most_lanes) {
    throw Error(fmt::format("a trace can hold no more than {} threads", most_lanes));
  }
  const std::int64_t bytes = trace_bytes_a_worker * (own_workers(layout.cluster()) + 1);
  return std::make_shared<std::atomic<std::int64_t>>(keeps_events ? bytes : 0);
}

}  // namespace

Recorder::Recorder(const Layout& layout, const TraceSetting& setting)
    : layout_(layout),
      clock_(*setting.clock),
      keeps_events_(setting.keeps_events),
      budget_(make_budget(layout, keeps_events_)),
      traffic_(lanes_before(layout.rank() + 1, layout.cluster()) - 1, clock_, budget_) {
  const LaneNumber first = lanes_before(layout.rank(), layout.cluster());
  const NodeId nodes = setting.keeps_totals ? layout.graph().size() : 0;
  for (int thread = 0; thread < layout.cluster().threads; ++thread) {
    const LaneNumber lane = first + static_cast<LaneNumber>(thread);
    logs_.push_back(std::make_unique<FiringLog>(lane, clock_, budget_, nodes));
  }
}

std::vector<TraceBlock> Recorder::collect() {
  std::vector<TraceBlock> blocks;
  for (const std::unique_ptr<FiringLog>& log : logs_) {
    log->journal().collect(blocks);
  }
  traffic_.journal().collect(blocks);
  return blocks;
}

TraceBlock Recorder::status() {
  StatusRecord status{layout_.rank(), peak_memory_bytes(), traffic_.journal().lost()};
  for (const std::unique_ptr<FiringLog>& log : logs_) {
    status.lost_events += log->journal().lost();
  }
  return text_block(BlockKind::status, to_json_text(status));
}

std::vector<NodeTime> Recorder::times() const {
  std::vector<NodeTime> times(logs_.front()->totals().size());
  for (const std::unique_ptr<FiringLog>& log : logs_) {
    for (std::size_t node = 0; node < times.size(); ++node) {
      times[node].kernel += log->totals()[node].kernel;
      times[node].dispatch += log->totals()[node].dispatch;
    }
  }
  return times;
}

}  // namespace tagflow::detail
