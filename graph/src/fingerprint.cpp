#include <tagflow/graph/graph.hpp>
#include <tagflow/graph/shapes.hpp>
#include <tagflow/graph/value_type.hpp>

#include "hash.hpp"

namespace tagflow::detail {
namespace {

void describe(const Access& access, ParcelWriter& description) {
  const ArrayShape& array = *access.array;
  description(array.element_bytes, array.extents, array.ending, array.is_set, access.edge);
  for (const AgeTerm& term : access.ages) {
    description(term.follows, term.offset);
  }
  for (const Subscript& subscript : access.subscripts) {
    description(subscript.variable, subscript.pitch, subscript.offset, subscript.width);
  }
}

void describe(const SweepShape& sweep, ParcelWriter& description) {
  description(sweep.is_aged, sweep.ordering);
  for (const Access& fetch : sweep.fetches) {
    describe(fetch, description);
  }
  for (const Access& store : sweep.stores) {
    describe(store, description);
  }
}

void describe_timing(const Node& node, ParcelWriter& description) {
  if (const std::optional<Live>& live = node.live) {
    description(live->deadline, live->strictness, live->period,
                live->clock.value_or(SharedClock()).period);
  }
  if (node.group) {
    description(node.group->name, node.group->share);
  }
  if (node.budget) {
    description(*node.budget);
  }
}

}  // namespace

std::uint64_t fingerprint(const Graph& graph) {
  ParcelWriter description;
  for (const NodeId id : graph.ids()) {
    const Node& node = graph[id];
    description(node.name, node.kind, node.pin, node.exclusive, node.numbering, node.light,
                node.lazy, node.pools, node.hosted, node.folds, node.offloads, node.stationary,
                node.guarded, node.companions, node.inputs.size());
    for (const Input& input : node.inputs) {
      description(input.producer, input.accepts, input.lags,
                  std::string(input.type->identity->name()));
    }
    describe_timing(node, description);
    if (node.sweep) {
      describe(*node.sweep, description);
    }
  }
  return hash(description.finish().body);
}

}  // namespace tagflow::detail
