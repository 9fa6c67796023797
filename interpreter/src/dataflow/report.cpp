#include "dataflow/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace tagflow {

namespace {

/// A node that has had nothing to tell gets a report all the same.
template <class Part>
Part part_for(const detail::Node& node, detail::NodeId id,
              const std::map<detail::NodeId, Part>& known) {
  Part part = known.contains(id) ? known.at(id) : Part();
  part.name = node.name;
  return part;
}

void add_timing(const detail::Layout& layout, const detail::Totals& totals, Report& report) {
  for (const detail::NodeId id : layout.graph().ids()) {
    const detail::Node& node = layout.graph()[id];
    if (is_head(node) && layout.timeliness_of(id)) {
      report.live.push_back(part_for(node, id, totals.live));
    }
    if (node.budget) {
      report.deadlines.push_back(part_for(node, id, totals.races));
    }
  }
  report.groups = totals.groups;
}

}  // namespace

Report detail::make_report(const Layout& layout, const Totals& totals, Clock::duration elapsed) {
  Report report{.ages = totals.ages,
                .elapsed = elapsed,
                .cancelled = totals.cancelled,
                .nodes = {},
                .recovered = totals.recovered};
  const std::vector<std::uint64_t> none_fired(layout.cluster().workers.size());
  for (const NodeId node : layout.graph().ids()) {
    report.nodes.push_back({.name = layout.graph()[node].name, .firings = none_fired});
  }
  for (const InstructionCount& fired : totals.instructions) {
    report.nodes[fired.node].firings[static_cast<std::size_t>(fired.rank)] = fired.count;
  }
  add_timing(layout, totals, report);
  return report;
}

std::vector<std::uint64_t> firings(const Report& report, std::string_view node) {
  const auto found = std::ranges::find(report.nodes, node, &NodeReport::name);
  if (found == report.nodes.end()) {
    throw std::out_of_range(fmt::format("the run had no node named \"{}\"", node));
  }
  return found->firings;
}

}  // namespace tagflow
