#include "trace/run_records.hpp"

#include <tagflow/graph/shapes.hpp>
#include <tagflow/graph/value_type.hpp>

#include <climits>
#include <numeric>

#include "dataflow/report.hpp"
#include "plan/timetable.hpp"
#include "text/spelling.hpp"

namespace tagflow::detail {
namespace {

void record_sweep(const SweepShape& sweep, Spread spread, NodeRecord& record) {
  record.rank = spread == Spread::none ? record.rank : any_rank;
  record.ordered = sweep.ordering != Ordering::none;
  record.counts_ages = counted_level(sweep) == 0;
  record.takes_items = sweep.takes_items;
  record.gives_items = sweep.gives_items;
}

void record_timing(const Layout& layout, NodeId id, NodeRecord& record) {
  const Node& node = layout.graph()[id];
  if (const std::optional<Timeliness>& timeliness = layout.timeliness_of(id);
      timeliness && is_head(node)) {
    record.deadline = timeliness->deadline.count();
    record.strictness = timeliness->strictness;
  }
  if (node.budget) {
    record.budget = node.budget->count();
  }
  if (const GroupId group = layout.group_of(id); group != no_group) {
    record.group = layout.structure().groups[group].name;
  }
}

NodeRecord record_node(const Layout& layout, NodeId id) {
  const Node& node = layout.graph()[id];
  const Timetable* timetable = layout.cluster().timetable.get();
  NodeRecord record{.name = node.name,
                    .kind = node.kind,
                    .numbering = node.numbering,
                    .exclusive = node.exclusive,
                    .light = node.light,
                    .lazy = node.lazy,
                    .folds = node.folds,
                    .rank = layout.placement().ranks[id].value_or(any_rank),
                    .pinned = timetable != nullptr ? timetable->is_pinned_by_program(id)
                                                   : layout.placement().pinned[id]};
  for (const Input& input : node.inputs) {
    record.inputs.push_back({input.producer, input.accepts, input.lags});
  }
  for (const ValueType* type : node.outputs) {
    record.outputs.push_back({name_of(*type), is_sendable(*type)});
  }
  record.system = is_in_system(node) ? std::int64_t{node.system} : -1;
  if (node.sweep) {
    record_sweep(*node.sweep, layout.placement().spreads[id], record);
  }
  record_timing(layout, id, record);
  return record;
}

}  // namespace

RunRecord record_run(const Layout& layout, TraceTime start) {
  const Cluster& cluster = layout.cluster();
  RunRecord record{.start = start,
                   .sequential = cluster.sequential,
                   .planned = cluster.timetable != nullptr,
                   .fusion = cluster.fusion,
                   .batch = cluster.largest_batch,
                   .window = cluster.window < INT_MAX ? cluster.window : 0,
                   .window_bytes = cluster.window_bytes_a_rank};
  for (std::size_t rank = 0; rank < cluster.workers.size(); ++rank) {
    record.ranks.push_back({.host = cluster.hosts[rank],
                            .workers = cluster.workers[rank],
                            .lanes = lanes_for(cluster.workers[rank])});
  }
  for (const NodeId node : layout.graph().ids()) {
    record.nodes.push_back(record_node(layout, node));
  }
  return record;
}

EndRecord record_end(const Layout& layout, const Outcome& outcome, TraceTime end) {
  EndRecord record{.end = end,
                   .ages = outcome.totals.ages,
                   .cancelled = outcome.totals.cancelled,
                   .groups = outcome.totals.groups,
                   .resumed = !layout.resumption().is_fresh()};
  if (outcome.failure) {
    const std::string& message = outcome.failure->message;
    record.error = message.empty() ? CancelledError().what() : message;
  }
  for (const Wait& wait : outcome.stalls) {
    record.stalls.push_back(
        {wait.node, wait.age, wait.input ? static_cast<int>(*wait.input) : lacks_credit});
  }
  for (NodeReport& node : make_report(layout, outcome.totals, {}).nodes) {
    record.counts.push_back(std::move(node.firings));
  }
  return record;
}

std::string spell_stats(const Layout& layout, const Totals& totals) {
  const Report report = make_report(layout, totals, {});
  TableRows rows{{"node", "count", "kernel", "each", "dispatch", "each"}};
  for (NodeId node = 0; node < totals.times.size(); ++node) {
    if (layout.plan(node).kernel == nullptr) {
      continue;
    }
    const std::vector<std::uint64_t>& counts = report.nodes[node].firings;
    const std::uint64_t count = std::reduce(counts.begin(), counts.end());
    const auto [kernel, dispatch] = totals.times[node];
    rows.push_back({report.nodes[node].name, std::to_string(count), spell_time(kernel),
                    spell_each(kernel, count), spell_time(dispatch), spell_each(dispatch, count)});
  }
  return spell_table(rows) + describe_timing(report);
}

}  // namespace tagflow::detail
