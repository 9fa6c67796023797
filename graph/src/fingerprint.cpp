#include <tagflow/graph/graph.hpp>
#include <tagflow/graph/value_type.hpp>

#include "hash.hpp"

namespace tagflow::detail {

std::uint64_t fingerprint(const Graph& graph) {
  ParcelWriter description;
  for (const NodeId id : graph.ids()) {
    const Node& node = graph[id];
    description(node.name, node.kind, node.pin, node.exclusive, node.numbering, node.light,
                node.lazy, node.folds, node.inputs.size());
    for (const Input& input : node.inputs) {
      description(input.producer, input.accepts, input.lags,
                  std::string(input.type->identity->name()));
    }
  }
  return hash(description.finish().body);
}

}  // namespace tagflow::detail
