#pragma once

// Where types are erased. A convention says how a node's values become its function's arguments,
// and how the result becomes values; a holder (holders.hpp) supplies the function.

#include <tagflow/graph/graph.hpp>
#include <tagflow/graph/value_type.hpp>
#include <tagflow/skeletons/stream/skeleton.hpp>

#include <concepts>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace tagflow::detail {

/// Can be called with these arguments, and maybe a Firing& after them.
template <class Function, class... Arguments>
concept KernelFunction =
    std::invocable<Function&, Arguments...> || std::invocable<Function&, Arguments..., Firing&>;

template <class Function, class... Arguments>
decltype(auto) call_function(Function& function, Firing& firing, Arguments&&... arguments) {
  if constexpr (std::invocable<Function&, Arguments...>) {
    return std::invoke(function, std::forward<Arguments>(arguments)...);
  } else {
    return std::invoke(function, std::forward<Arguments>(arguments)..., firing);
  }
}

template <class Function, class... Arguments>
using ResultOf = std::remove_cvref_t<decltype(call_function(
    std::declval<Function&>(), std::declval<Firing&>(), std::declval<Arguments>()...))>;

template <class Holder, class Convention>
class TypedKernel final : public Holder {
 public:
  template <class Given>
  TypedKernel(Given given, Convention convention)
      : Holder(std::move(given)), convention_(convention) {}

  void fire(std::span<Value> inputs, std::vector<Value>& outputs, Firing& firing) override {
    this->use(firing, [&](auto& function) { convention_.fire(function, inputs, outputs, firing); });
  }

 private:
  Convention convention_;
};

/// Adds the node that calls `given` by `convention`, which names its `kind` and its type `Out`.
template <class Holder, class In, class Given, class Convention>
Wire<typename Convention::Out> add_node(Graph& graph, Wire<In> input, const std::string& name,
                                        Given given, Convention convention) {
  using Out = typename Convention::Out;
  Node node{
      .name = name.empty() ? Convention::default_name : name,
      .kind = Convention::kind,
      .kernel = std::make_unique<TypedKernel<Holder, Convention>>(std::move(given), convention),
      .exclusive = Holder::exclusive};
  if constexpr (ItemType<In>) {
    node.inputs.push_back({.type = &value_type_of<In>, .producer = input.producer});
  }
  if constexpr (ItemType<Out>) {
    node.output = &value_type_of<Out>;
  }
  return {graph.add(std::move(node))};
}

}  // namespace tagflow::detail
