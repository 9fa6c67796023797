#include <fmt/core.h>
#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <ranges>

#include "validation/passes.hpp"

namespace tagflow::detail {
namespace {

void check_shape(const Node& node) {
  if (is_in_system(node)) {
    return;
  }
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
  if (consumers.empty() && !is_in_system(producer)) {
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

/// Lists each node once all that it waits for is listed. A system is listed as a whole.
class Sorter {
 public:
  Sorter(const Graph& graph, const Structure& structure)
      : graph_(graph), structure_(structure), missing_inputs_(graph.size()) {}

  std::vector<NodeId> run() && {
    for (const NodeId node : graph_.ids()) {
      for (Port port{node}; port.input < graph_[node].inputs.size(); ++port.input) {
        missing_inputs_[unit_of(node)] += is_awaited(port) ? 1 : 0;
      }
    }
    for (const NodeId node : graph_.ids()) {
      if (is_source(graph_[node]) || (graph_[node].system == node && missing_inputs_[node] == 0)) {
        list(node);
      }
    }
    // By index, because the list grows meanwhile.
    for (std::size_t next = 0; next < order_.size(); ++next) {  // NOLINT(modernize-loop-convert)
      feed_consumers(order_[next]);
    }
    for (const NodeId node : graph_.ids()) {
      if (missing_inputs_[node] > 0) {
        refuse(graph_[node], "waits on a cycle in which nothing can fire first");
      }
    }
    return std::move(order_);
  }

 private:
  NodeId unit_of(NodeId node) const { return std::min(node, graph_[node].system); }

  bool is_awaited(Port port) const {
    const Input& input = graph_[port];
    const NodeId system = graph_[port.node].system;
    return !input.lags && (system == no_node || system != graph_[input.producer.node].system);
  }

  void list(NodeId unit) {
    const NodeId end = is_in_system(graph_[unit]) ? system_at(structure_, unit).end : unit + 1;
    for (NodeId node = unit; node < end; ++node) {
      order_.push_back(node);
    }
  }

  void feed_consumers(NodeId producer) {
    for (const Port& port : structure_.nodes[producer].consumers | std::views::join) {
      if (is_awaited(port) && --missing_inputs_[unit_of(port.node)] == 0) {
        list(unit_of(port.node));
      }
    }
  }

  const Graph& graph_;
  const Structure& structure_;
  std::vector<int> missing_inputs_;
  std::vector<NodeId> order_;
};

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
  structure.order = Sorter(graph, structure).run();
  for (const NodeId node : graph.ids()) {
    for (const std::vector<Port>& consumers : structure.nodes[node].consumers) {
      check_consumers(graph, graph[node], consumers);
    }
  }
}

}  // namespace tagflow::detail
