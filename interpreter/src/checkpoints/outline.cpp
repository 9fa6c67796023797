#include "checkpoints/outline.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tagflow/graph/shapes.hpp>
#include <tagflow/graph/value_type.hpp>

#include <algorithm>

namespace tagflow::detail {
namespace {

std::string shape_of(const Access& access) {
  const ArrayShape& array = *access.array;
  std::string shape =
      fmt::format(" {}:{}x{}", array.name, array.element_bytes, fmt::join(array.extents, "x"));
  for (const AgeTerm& term : access.ages) {
    shape += fmt::format("({}{})", term.follows ? "a" : "", term.offset);
  }
  for (const Subscript& subscript : access.subscripts) {
    shape += fmt::format("[{} {} {}]", subscript.pitch, subscript.offset, subscript.width);
  }
  return shape;
}

/// The types between the library's own nodes may be renamed.
std::string shape_of(const ValueType& type) {
  const std::string name = name_of(type);
  return name.find("tagflow::") == std::string::npos ? name : "tagflow";
}

}  // namespace

NodeOutline outline_of(const Node& node) {
  NodeOutline outline{.name = node.name, .shape = std::string(to_string(node.kind))};
  if (node.sweep) {
    for (const auto* accesses : {&node.sweep->fetches, &node.sweep->stores}) {
      for (const Access& access : *accesses) {
        outline.shape += shape_of(access);
      }
    }
  }
  for (const Input& input : node.inputs) {
    outline.shape += fmt::format(" <{}.{} {}", input.producer.node, input.producer.output,
                                 shape_of(*input.type));
  }
  return outline;
}

std::vector<NodeOutline> outline_of(const Graph& graph) {
  std::vector<NodeOutline> outlines;
  for (const NodeId node : graph.ids()) {
    outlines.push_back(outline_of(graph[node]));
  }
  return outlines;
}

std::optional<std::string> find_difference(const std::vector<NodeOutline>& saved,
                                           const Graph& graph) {
  const std::vector<NodeOutline> own = outline_of(graph);
  const auto [then, now] = std::ranges::mismatch(saved, own);
  if (then == saved.end()) {
    return now == own.end() ? std::nullopt
                            : std::optional(fmt::format("it has no node \"{}\"", now->name));
  }
  if (now == own.end()) {
    return fmt::format("it has a further node, \"{}\"", then->name);
  }
  return then->name == now->name
             ? fmt::format("its node \"{}\" has other inputs", now->name)
             : fmt::format(R"(it has the node "{}" in place of "{}")", then->name, now->name);
}

}  // namespace tagflow::detail
