#include <tagflow/graph/dot.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tagflow/graph/piece.hpp>
#include <tagflow/graph/value_type.hpp>

#include <array>
#include <string_view>

namespace tagflow::detail {
namespace {

/// Makes any text stand for itself in a quoted label, where Graphviz also expands `&name;`.
std::string escape(std::string_view text) {
  std::string escaped;
  for (const char character : text) {
    if (character == '"' || character == '\\') {
      escaped += {'\\', character};
    } else if (character == '&') {
      escaped += "&amp;";
    } else if (static_cast<unsigned char>(character) < ' ') {
      escaped += ' ';
    } else {
      escaped += character;
    }
  }
  return escaped;
}

std::string describe_place(NodeId id, const Node& node, const Placement& placement) {
  if (node.kind == NodeKind::array) {
    return "where it is fetched";
  }
  if (placement.spreads[id] != Spread::none) {
    return placement.spreads[id] == Spread::by_age ? "by age" : "by index";
  }
  const std::optional<Rank> rank = placement.ranks[id];
  if (rank) {
    return fmt::format("rank {}", *rank);
  }
  const RankSet& barred = placement.barred[id];
  return barred.empty() ? "any rank" : fmt::format("any rank but {}", fmt::join(barred, ", "));
}

std::string describe_node(NodeId id, const Node& node, std::string_view where) {
  constexpr std::array shapes{"ellipse", "box",    "trapezium",    "invtrapezium", "diamond",
                              "circle",  "circle", "doublecircle", "cylinder",     "box3d"};
  return fmt::format("  n{} [shape={}, label=\"{}\\n{}, {}\"];\n", id,
                     shapes.at(static_cast<std::size_t>(node.kind)), escape(node.name),
                     to_string(node.kind), where);
}

std::string describe_edge(NodeId from, NodeId to, std::string_view label, bool goes_back) {
  return fmt::format("  n{} -> n{} [label=\" {}\"{}];\n", from, to, escape(label),
                     goes_back ? ", style=dashed, constraint=false" : "");
}

}  // namespace

std::string to_dot(const Graph& graph, const Structure& structure, const Placement& placement) {
  std::string text = "digraph tagflow {\n";
  for (const NodeId node : graph.ids()) {
    text += describe_node(node, graph[node], describe_place(node, graph[node], placement));
    for (const Input& input : graph[node].inputs) {
      const bool carries_pieces = *input.type->identity == typeid(Piece);
      text += describe_edge(input.producer.node, node, carries_pieces ? "" : name_of(*input.type),
                            input.lags);
    }
    if (graph[node].kind == NodeKind::retag || graph[node].kind == NodeKind::recursion) {
      text += describe_edge(node, structure.nodes[node].partner, "", true);
    }
  }
  return text + "}\n";
}

}  // namespace tagflow::detail
