#include <tagflow/graph/graph.hpp>
#include <tagflow/graph/value_type.hpp>

namespace tagflow::detail {
namespace {

/// FNV-1a. Unlike std::hash, it is the same under every standard library.
std::uint64_t hash(std::span<const std::byte> bytes) {
  std::uint64_t state = 0xcbf29ce484222325;
  for (const std::byte byte : bytes) {
    state = (state ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3;
  }
  return state;
}

}  // namespace

std::uint64_t fingerprint(const Graph& graph) {
  ParcelWriter description;
  for (const NodeId id : graph.ids()) {
    const Node& node = graph[id];
    description(node.name, node.kind, node.pin, node.exclusive, node.inputs.size());
    for (const Input& input : node.inputs) {
      description(input.producer, std::string(input.type->identity->name()));
    }
  }
  return hash(description.finish().body);
}

}  // namespace tagflow::detail
