#include <fmt/core.h>
#include <tagflow/graph/value_type.hpp>

#include <algorithm>

#include "validation/passes.hpp"

namespace tagflow::detail {
namespace {

void check_shape(const Node& node) {
  if (node.kind != NodeKind::serial && (node.inputs.empty() || node.outputs.empty())) {
    refuse(node, "needs an input and an output; only a serial node can be a source or a sink");
  }
  if (node.inputs.empty() && node.outputs.empty()) {
    refuse(node, "has neither an input nor an output");
  }
  const bool may_join = node.kind == NodeKind::apply || node.kind == NodeKind::merge ||
                        (node.kind == NodeKind::serial && !is_sink(node));
  if (!may_join && node.inputs.size() > 1) {
    refuse(node, "has several inputs, and cannot match them");
  }
}

void link_input(const Graph& graph, Port port, Structure& structure) {
  const Input& input = graph[port];
  const auto [producer, output] = input.producer;
  if (producer >= graph.size() || output >= graph[producer].outputs.size()) {
    refuse(graph[port.node], fmt::format("has nothing connected to input {}", port.input));
  }
  const ValueType& given = graph.type_of(input.producer);
  if (*given.identity != *input.type->identity) {
    refuse(graph[port.node],
           fmt::format("takes {} at input {}, but \"{}\" gives {}", name_of(*input.type),
                       port.input, graph[producer].name, name_of(given)));
  }
  structure.nodes[producer].consumers[output].push_back(port);
}

void check_consumers(const Graph& graph, const Node& producer, const std::vector<Port>& consumers) {
  if (consumers.empty()) {
    refuse(producer, "has nothing connected to its output; end the stream with a sink");
  }
  const auto mover = std::ranges::find_if(consumers, [&](Port port) { return graph[port].moves; });
  if (consumers.size() > 1 && mover != consumers.end()) {
    refuse(graph[mover->node],
           fmt::format("moves the items of \"{}\", which another node reads too; leave out "
                       "std::move, or use the stream's read_only()",
                       producer.name));
  }
}

void count_fed(const Graph& graph, const std::vector<Port>& consumers,
               std::vector<std::ptrdiff_t>& missing_inputs, std::vector<NodeId>& order) {
  for (const Port& port : consumers) {
    if (!graph[port].lags && --missing_inputs[port.node] == 0) {
      order.push_back(port.node);
    }
  }
}

std::vector<NodeId> firing_order(const Graph& graph, const Structure& structure) {
  std::vector<NodeId> order;
  std::vector<std::ptrdiff_t> missing_inputs;
  for (const NodeId node : graph.ids()) {
    missing_inputs.push_back(std::ranges::count(graph[node].inputs, false, &Input::lags));
    if (is_source(graph[node])) {
      order.push_back(node);
    }
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const std::vector<Port>& consumers : structure.nodes[order[next]].consumers) {
      count_fed(graph, consumers, missing_inputs, order);
    }
  }
  for (const NodeId node : graph.ids()) {
    if (missing_inputs[node] > 0) {
      refuse(graph[node], "waits on a cycle in which nothing can fire first");
    }
  }
  return order;
}

}  // namespace

void link_edges(const Graph& graph, Structure& structure) {
  for (const NodeId node : graph.ids()) {
    check_shape(graph[node]);
    structure.nodes[node].consumers.resize(graph[node].outputs.size());
  }
  for (const NodeId node : graph.ids()) {
    for (std::uint32_t input = 0; input < graph[node].inputs.size(); ++input) {
      link_input(graph, {node, input}, structure);
    }
  }
  structure.order = firing_order(graph, structure);
  for (const NodeId node : graph.ids()) {
    for (const std::vector<Port>& consumers : structure.nodes[node].consumers) {
      check_consumers(graph, graph[node], consumers);
    }
  }
}

}  // namespace tagflow::detail
