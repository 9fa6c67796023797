#pragma once

// The nodes that open and close a context, for the skeletons that work on the parts of an item.

#include <tagflow/skeletons/stream/detail/typed_kernel.hpp>

#include <cstddef>
#include <utility>
#include <vector>

namespace tagflow::detail {

/// The parts are the elements of a std::vector, which are copied if it is const.
template <class Vector>
inline constexpr PartsType elements_of{
    .count = [](const Value& parts) { return parts.read<Bare<Vector>>().size(); },
    .take =
        [](Value& parts, std::size_t index, Values& taken) {
          auto&& elements = parts.take<Vector>();
          // The cast turns an element of std::vector<bool> into a bool.
          append(taken, static_cast<typename Vector::value_type>(std::move(elements[index])));
        },
    .whole = &value_type_of<Bare<Vector>>};

/// Adds a scatter of the vector that `node` gives.
template <class Vector, class In>
Wire<typename Vector::value_type> add_scatter(Graph& graph, Node node, Wire<In> input) {
  node.kind = NodeKind::scatter;
  node.parts = elements_of<Vector>;
  return add_node<typename Vector::value_type>(graph, std::move(node), input);
}

/// Adds a gather that calls the function of `merge` with a vector of all the results.
template <class Merge, class Result>
auto add_gather(Graph& graph, Merge merge, const char* default_name, Wire<Result> results) {
  using Function = FunctionOf<concurrent_body, Merge>;
  const auto convention = [](Function& function, Inputs inputs, Outputs& outputs, Firing& firing) {
    std::vector<Result> all;
    all.reserve(inputs.size());
    for (Value& input : inputs) {
      all.push_back(input.take<Result>());
    }
    append(outputs, call_function(function, firing, std::move(all)));
  };
  Node node = node_calling<concurrent_body>(std::move(merge), default_name, convention);
  node.kind = NodeKind::gather;
  return add_node<ResultOf<Function, std::vector<Result>>>(graph, std::move(node), results);
}

}  // namespace tagflow::detail
