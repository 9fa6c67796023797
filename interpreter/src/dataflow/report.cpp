#include "dataflow/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace tagflow {

Report detail::make_report(const Layout& layout, const Totals& totals, Clock::duration elapsed) {
  Report report{
      .ages = totals.ages, .elapsed = elapsed, .cancelled = totals.cancelled, .nodes = {}};
  const std::vector<std::uint64_t> none_fired(layout.cluster().workers.size());
  for (const NodeId node : layout.graph().ids()) {
    report.nodes.push_back({.name = layout.graph()[node].name, .instructions = none_fired});
  }
  for (const InstructionCount& fired : totals.instructions) {
    report.nodes[fired.node].instructions[static_cast<std::size_t>(fired.rank)] = fired.count;
  }
  return report;
}

std::vector<std::uint64_t> instructions(const Report& report, std::string_view node) {
  const auto found = std::ranges::find(report.nodes, node, &NodeReport::name);
  if (found == report.nodes.end()) {
    throw std::out_of_range(fmt::format("the run had no node named \"{}\"", node));
  }
  return found->instructions;
}

}  // namespace tagflow
