#include <tagflow/graph/error.hpp>
#include <tagflow/graph/graph.hpp>

#include <fmt/core.h>

#include <array>
#include <span>
#include <utility>

namespace tagflow::detail {

std::string_view to_string(NodeKind kind) {
  constexpr std::array names{"apply", "serial", "scatter",   "gather", "choice",
                             "merge", "retag",  "recursion", "array",  "sweep"};
  return names.at(static_cast<std::size_t>(kind));
}

Node make_node(std::string_view name, NodeKind kind, std::unique_ptr<Kernel> kernel) {
  return {.name = std::string(name), .kind = kind, .kernel = std::move(kernel)};
}

void set_inputs(Node& node, std::initializer_list<Input> inputs) {
  node.inputs = inputs;
}

Graph::Graph() = default;
Graph::Graph(Graph&& other) noexcept = default;
Graph& Graph::operator=(Graph&& other) noexcept = default;
Graph::~Graph() = default;

NodeId Graph::add(Node&& node, std::initializer_list<Input> inputs, const ValueType* output) {
  node.inputs.insert(node.inputs.end(), inputs);
  if (output != nullptr) {
    node.outputs.push_back(output);
  }
  return add(std::move(node));
}

NodeId Graph::add(Node node) {
  const std::string wanted = node.name;
  int uses = ++uses_of_name_[wanted];
  if (uses > 1) {
    do {
      node.name = fmt::format("{}#{}", wanted, uses++);
    } while (!uses_of_name_.emplace(node.name, 1).second);
  }
  nodes_.push_back(std::move(node));
  return size() - 1;
}

void Graph::connect(Outlet producer, Port port) {
  nodes_.at(port.node).inputs.at(port.input).producer = producer;
}

void Graph::pin(NodeId node, Place place) {
  nodes_.at(node).pin = std::move(place);
}

void Graph::mark_unfit(NodeId node, Rank rank, std::string reason) {
  nodes_.at(node).unfit[rank] = std::move(reason);
}

void Graph::guard(NodeId first) {
  for (Node& node : std::span(nodes_).subspan(first)) {
    node.guarded = true;
  }
}

void Graph::make_live(NodeId first, const std::optional<Live>& live) {
  if (live && !is_source(nodes_.at(first))) {
    throw UsageError("fields cannot be a live source; give them a live stream through as_stage");
  }
  for (Node& node : std::span(nodes_).subspan(first)) {
    if (is_source(node) && !node.live) {
      node.live = live;
    }
  }
}

void Graph::put_in_group(NodeId first, const Group& group) {
  for (Node& node : std::span(nodes_).subspan(first)) {
    if ((is_source(node) || is_in_system(node)) && !node.group) {
      node.group = group;
    }
  }
}

NodeId head_of(const Graph& graph, Outlet outlet) {
  while (!is_head(graph[outlet.node])) {
    outlet = graph[outlet.node].inputs.front().producer;
  }
  return outlet.node;
}

}  // namespace tagflow::detail
