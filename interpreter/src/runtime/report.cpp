#include <tagflow/interpreter/report.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace tagflow {

std::vector<std::uint64_t> instructions(const Report& report, std::string_view node) {
  const auto found = std::ranges::find(report.nodes, node, &NodeReport::name);
  if (found == report.nodes.end()) {
    throw std::out_of_range(fmt::format("the run had no node named \"{}\"", node));
  }
  return found->instructions;
}

}  // namespace tagflow
