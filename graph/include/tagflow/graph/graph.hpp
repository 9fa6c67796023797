#pragma once

#include <tagflow/graph/kernel.hpp>
#include <tagflow/graph/tag.hpp>

#include <concepts>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace tagflow {
namespace detail {

struct ValueType;

using NodeId = std::uint32_t;

enum class NodeKind : std::uint8_t {
  /// A pure function of inputs with equal tags.
  apply,
  /// Holds state and fires in age order. With no input it is a source; with no output, a sink.
  serial,
  /// Opens a context, with one token for each part of its input.
  scatter,
  /// Closes the context that its input lies in, once every part has arrived.
  gather,
};

std::string_view to_string(NodeKind kind);

/// One input of one node.
struct Port {
  NodeId node = 0;
  std::uint32_t input = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(node, input);
  }
};

struct Input {
  static constexpr NodeId unconnected = std::numeric_limits<NodeId>::max();

  const ValueType* type = nullptr;
  NodeId producer = unconnected;
};

struct Node {
  std::string name;
  NodeKind kind = NodeKind::apply;
  std::vector<Input> inputs{};
  const ValueType* output = nullptr;
  std::unique_ptr<Kernel> kernel{};
  /// The rank that it must run on.
  std::optional<Rank> pin{};
  /// Whether a rank fires only one of its instructions at a time, in any order.
  bool exclusive = false;
};

inline bool is_source(const Node& node) {
  return node.kind == NodeKind::serial && node.inputs.empty();
}

inline bool is_sink(const Node& node) {
  return node.kind == NodeKind::serial && node.output == nullptr;
}

/// A macro-dataflow graph, as a front end builds it. Nothing is checked before `validate`.
class Graph {
 public:
  /// A name that is taken gets a number, as in "stage#2", so that a message means one node.
  NodeId add(Node node);

  /// Feeds `port` from the output of `producer`. An output may feed any number of ports.
  void connect(NodeId producer, Port port);

  const Node& operator[](NodeId node) const { return nodes_[node]; }
  NodeId size() const noexcept { return static_cast<NodeId>(nodes_.size()); }
  std::ranges::iota_view<NodeId, NodeId> ids() const noexcept { return {0, size()}; }

 private:
  std::vector<Node> nodes_;
  std::unordered_map<std::string, int> uses_of_name_;
};

/// A hash of the nodes, their types and their edges, by which ranks tell that they agree.
std::uint64_t fingerprint(const Graph& graph);

}  // namespace detail

/// What a runtime can run. Each front end provides `build_graph` for its own types.
template <class T>
concept Program = requires(T program) {
  { build_graph(std::move(program)) } -> std::same_as<detail::Graph>;
};

}  // namespace tagflow
