#pragma once

// The nodes that send an item one of two ways, for branches, loops and recursion.

#include <tagflow/skeletons/stream/detail/typed_kernel.hpp>

#include <type_traits>
#include <utility>

namespace tagflow::detail {

/// Fails to compile, with the reason, unless the function of `Condition` can judge an `In`.
template <Mode mode, class Condition, class In>
constexpr bool check_condition() {
  using Function = FunctionOf<mode, Condition>;
  if constexpr (check_takes<Function, const In>()) {
    static_assert(Predicate<Function, In>, "tagflow: a condition must return a bool");
    return Predicate<Function, In>;
  } else {
    return false;
  }
}

template <class In, class Function>
bool holds_for(Function& condition, const Value& item, Firing& firing) {
  return static_cast<bool>(call_function(condition, firing, item.read<Bare<In>>()));
}

template <class T>
struct Sides {
  Wire<T> yes;
  Wire<T> no;
};

template <class Condition, class In>
Sides<In> add_choice(Graph& graph, Condition condition, const char* default_name, Wire<In> input) {
  const auto convention = [](auto& function, Inputs inputs, Outputs& outputs, Firing& firing) {
    append(outputs, holds_for<In>(function, inputs.front(), firing));
  };
  Node node = node_calling<concurrent_body>(std::move(condition), default_name, convention);
  node.kind = NodeKind::choice;
  node.outputs = {&value_type_of<Bare<In>>};
  const NodeId choice = add_node<In>(graph, std::move(node), input).producer.node;
  return {.yes = {{choice, 0}}, .no = {{choice, 1}}};
}

/// Items that are shared on either side are shared after both.
template <class Yes, class No>
using Merged = std::conditional_t<std::is_const_v<No>, No, Yes>;

template <class Yes, class No>
Wire<Merged<Yes, No>> add_merge(Graph& graph, Wire<Yes> yes, Wire<No> no) {
  return add_node<Merged<Yes, No>>(graph, {.name = "rejoin", .kind = NodeKind::merge}, yes, no);
}

}  // namespace tagflow::detail
