#include <tagflow/graph/structure.hpp>

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <string_view>
#include <utility>

namespace tagflow::detail {
namespace {

class Validator {
 public:
  explicit Validator(const Graph& graph)
      : graph_(graph), links_(graph.size()), gathers_of_(graph.size()) {}

  Structure run() && {
    if (graph_.size() == 0) {
      throw Error("the program has no nodes, so nothing can fire first");
    }
    for (const NodeId node : graph_.ids()) {
      check_shape(node);
      link_inputs(node);
    }
    for (const NodeId node : firing_order()) {
      inherit_tags(node);
      link_serials(node);
    }
    for (const NodeId node : graph_.ids()) {
      check_output(node);
    }
    return std::move(links_);
  }

 private:
  [[noreturn]] void refuse(NodeId node, std::string_view problem) const {
    const std::string& name = graph_[node].name;
    throw Error(fmt::format("node \"{}\" {}", name, problem),
                {.node = name, .reason = std::string(problem)});
  }

  void check_shape(NodeId id) const {
    const Node& node = graph_[id];
    if (node.kind != NodeKind::serial && (node.inputs.empty() || node.output == nullptr)) {
      refuse(id, "needs an input and an output; only a serial node can be a source or a sink");
    }
    if (node.inputs.empty() && node.output == nullptr) {
      refuse(id, "has neither an input nor an output");
    }
    if (node.kind != NodeKind::apply && node.inputs.size() > 1) {
      refuse(id, "has several inputs, which only an apply node can match");
    }
  }

  void link_inputs(NodeId id) {
    std::uint32_t number = 0;
    for (const Input& input : graph_[id].inputs) {
      if (input.producer >= graph_.size()) {
        refuse(id, fmt::format("has nothing connected to input {}", number));
      }
      const Node& producer = graph_[input.producer];
      if (producer.output == nullptr || *producer.output->identity != *input.type->identity) {
        refuse(id, fmt::format("takes {} at input {}, but \"{}\" gives {}", name_of(*input.type),
                               number, producer.name,
                               producer.output != nullptr ? name_of(*producer.output) : "nothing"));
      }
      links_[input.producer].consumers.push_back({id, number++});
    }
  }

  /// Every node after all its producers.
  std::vector<NodeId> firing_order() const {
    std::vector<NodeId> order;
    std::vector<std::size_t> missing_inputs;
    for (const NodeId node : graph_.ids()) {
      missing_inputs.push_back(graph_[node].inputs.size());
      if (is_source(graph_[node])) {
        order.push_back(node);
      }
    }
    for (std::size_t next = 0; next < order.size(); ++next) {
      for (const Port& port : links_[order[next]].consumers) {
        if (--missing_inputs[port.node] == 0) {
          order.push_back(port.node);
        }
      }
    }
    const auto stuck = std::ranges::find_if(missing_inputs, [](auto count) { return count > 0; });
    if (stuck != missing_inputs.end()) {
      refuse(static_cast<NodeId>(stuck - missing_inputs.begin()),
             "waits on a cycle in which nothing can fire first");
    }
    return order;
  }

  std::optional<NodeId> output_scope(NodeId node) const {
    const std::optional<NodeId> scope = links_[node].scope;
    if (graph_[node].kind == NodeKind::scatter) {
      return node;
    }
    return graph_[node].kind == NodeKind::gather && scope ? links_[*scope].scope : scope;
  }

  /// Finds the stream and the context that a node's tokens are tagged in.
  void inherit_tags(NodeId id) {
    const Node& node = graph_[id];
    NodeLinks& links = links_[id];
    if (is_source(node)) {
      links.source = id;
      return;
    }
    const NodeId first = node.inputs.front().producer;
    links.source = links_[first].source;
    links.scope = output_scope(first);
    for (const Input& input : node.inputs) {
      const NodeId other = input.producer;
      if (links_[other].source != links.source || output_scope(other) != links.scope) {
        refuse(id, "joins inputs from different streams or contexts, whose tags never match");
      }
    }
    if (node.kind == NodeKind::serial && links.scope) {
      refuse(id, "is serial, but lies between a scatter and its gather");
    }
    if (node.kind == NodeKind::gather) {
      close_scope(id);
    }
  }

  void close_scope(NodeId gather) {
    const std::optional<NodeId> scatter = links_[gather].scope;
    if (!scatter) {
      refuse(gather, "gathers parts that no scatter made");
    }
    links_[*scatter].gather = gather;
    ++gathers_of_[*scatter];
  }

  void link_serials(NodeId id) {
    std::vector<NodeId>& previous = links_[id].previous_serials;
    for (const Input& input : graph_[id].inputs) {
      const NodeId producer = input.producer;
      if (graph_[producer].kind == NodeKind::serial) {
        previous.push_back(producer);
      } else {
        std::ranges::copy(links_[producer].previous_serials, std::back_inserter(previous));
      }
    }
    std::ranges::sort(previous);
    previous.erase(std::ranges::unique(previous).begin(), previous.end());
    if (graph_[id].kind == NodeKind::serial) {
      for (const NodeId serial : previous) {
        links_[serial].next_serials.push_back(id);
      }
    }
  }

  void check_output(NodeId id) const {
    if (graph_[id].output != nullptr && links_[id].consumers.empty()) {
      refuse(id, "has nothing connected to its output; end the stream with a sink");
    }
    if (graph_[id].kind == NodeKind::scatter && gathers_of_[id] != 1) {
      refuse(id, fmt::format("needs exactly one gather, but has {}", gathers_of_[id]));
    }
  }

  const Graph& graph_;
  Structure links_;
  std::vector<int> gathers_of_;
};

}  // namespace

Structure validate(const Graph& graph) {
  return Validator(graph).run();
}

}  // namespace tagflow::detail
