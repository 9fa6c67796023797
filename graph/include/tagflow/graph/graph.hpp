#pragma once

#include <tagflow/graph/node.hpp>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace tagflow {
namespace detail {

/// A macro-dataflow graph, as a front end builds it. Nothing is checked before `validate`.
class Graph {
 public:
  // These are out of line, so that no user's program has to compile them.
  Graph();
  Graph(Graph&& other) noexcept;
  Graph& operator=(Graph&& other) noexcept;
  ~Graph();

  /// A name that is taken gets a number, as in "stage#2", so that a message means one node.
  NodeId add(Node node);
  /// The same, after it has been given more `inputs`, and an `output` unless that is null.
  NodeId add(Node&& node, std::initializer_list<Input> inputs, const ValueType* output);

  /// Feeds `port` from `producer`. An output may feed any number of ports.
  void connect(Outlet producer, Port port);

  void pin(NodeId node, Place place);
  void mark_unfit(NodeId node, Rank rank, std::string reason);
  /// Marks the nodes from `first` on.
  void guard(NodeId first);
  // These two mark the sources from the node `first` on. One that is marked already stays as it is.
  void make_live(NodeId first, const std::optional<Live>& live);
  void put_in_group(NodeId first, const Group& group);

  /// For a run of one item, which is better done again than saved.
  void exempt_from_checkpoints() noexcept { is_exempt_from_checkpoints_ = true; }
  bool is_exempt_from_checkpoints() const noexcept { return is_exempt_from_checkpoints_; }

  const Node& operator[](NodeId node) const { return nodes_[node]; }
  const Input& operator[](Port port) const { return nodes_[port.node].inputs[port.input]; }
  const ValueType& type_of(Outlet outlet) const {
    return *nodes_[outlet.node].outputs[outlet.output];
  }

  NodeId size() const noexcept { return static_cast<NodeId>(nodes_.size()); }
  std::ranges::iota_view<NodeId, NodeId> ids() const noexcept {
    return std::views::iota(NodeId{0}, size());
  }

 private:
  std::vector<Node> nodes_;
  std::unordered_map<std::string, int> uses_of_name_;
  bool is_exempt_from_checkpoints_ = false;
};

/// A graph that has been built already, as a Program.
struct BuiltGraph {
  Graph graph;
};

inline Graph build_graph(BuiltGraph built) {
  return std::move(built.graph);
}

/// The node that starts the stream of `outlet`.
NodeId head_of(const Graph& graph, Outlet outlet);

/// A hash of the nodes, their types and their edges, by which ranks tell that they agree.
std::uint64_t fingerprint(const Graph& graph);

}  // namespace detail

/// What a runtime can run. Each front end provides `build_graph` for its own types.
template <class T>
concept Program = requires(T program) {
  { build_graph(std::move(program)) } -> std::same_as<detail::Graph>;
};

}  // namespace tagflow
