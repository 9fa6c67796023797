#pragma once

// Where types are erased. A convention is a function that turns a node's values into the arguments
// of the user's function, and its result into values; a holder (holders.hpp) supplies that
// function.

#include <tagflow/graph/graph.hpp>
#include <tagflow/graph/value_type.hpp>
#include <tagflow/skeletons/stream/detail/holders.hpp>
#include <tagflow/skeletons/stream/detail/kernel_function.hpp>
#include <tagflow/skeletons/stream/detail/lowering.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>

namespace tagflow::detail {

template <class Holder, class Convention>
class TypedKernel final : public Holder {
 public:
  template <class Given>
  TypedKernel(Given given, Convention convention)
      : Holder(std::move(given)), convention_(std::move(convention)) {}

  void fire(Inputs inputs, Outputs& outputs, Firing& firing) override {
    this->use(firing, [&](auto& function) { convention_(function, inputs, outputs, firing); });
  }

 private:
  Convention convention_;
};

/// The function of `Step`, as its convention will see it.
template <Mode mode, class Step>
using FunctionOf = typename HolderOf<mode.concurrent, typename Step::Given>::Function;

/// An apply node, or in a pipeline a serial one, that calls the function of `step` by `convention`.
template <Mode mode, class Step, class Convention>
Node node_calling(Step step, const char* default_name, Convention convention) {
  using Holder = HolderOf<mode.concurrent, typename Step::Given>;
  // NOLINTNEXTLINE(modernize-make-unique): a unique_ptr of each kernel's own type compiles slowly.
  std::unique_ptr<Kernel> kernel(
      new TypedKernel<Holder, Convention>(std::move(step.function()), std::move(convention)));
  Node node = make_node(step.name().empty() ? default_name : std::string_view(step.name()),
                        mode.concurrent ? NodeKind::apply : NodeKind::serial, std::move(kernel));
  node.exclusive = Holder::exclusive;
  return node;
}

/// A kernel that is all the skeleton's own.
template <class Fire>
class PlainKernel final : public PersistentKernel<PlainKernel<Fire>, Fire> {
 public:
  explicit PlainKernel(Fire fire) : fire_(std::move(fire)) {}

  void fire(Inputs inputs, Outputs& outputs, Firing& firing) override {
    fire_(inputs, outputs, firing);
  }

  Fire& state_holder() { return fire_; }

 private:
  Fire fire_;
};

template <class Fire>
Node plain_node(const char* name, NodeKind kind, Fire fire) {
  return make_node(name, kind, std::make_unique<PlainKernel<Fire>>(std::move(fire)));
}

inline Node passing_node(const char* name, NodeKind kind) {
  return plain_node(name, kind, [](Inputs inputs, Outputs& outputs, Firing& /*firing*/) {
    outputs.push_back(std::move(inputs.front()));
  });
}

template <class In>
Input input_from(Wire<In> wire, Accepts accepts = Accepts::values) {
  return {.type = &value_type_of<Bare<In>>,
          .producer = wire.producer,
          .moves = !std::is_const_v<In>,
          .accepts = accepts};
}

/// Adds `node` with `inputs`, and with one output, unless `Out` is AfterSink.
template <class Out, class... Ins>
Wire<Out> add_node(Graph& graph, Node&& node, Wire<Ins>... inputs) {
  const ValueType* output = nullptr;
  if constexpr (ItemType<Out>) {
    output = &value_type_of<Bare<Out>>;
  }
  return {{graph.add(std::move(node), {input_from(inputs)...}, output)}};
}

/// A wire whose items may be moved from. Those that others may read are copied.
template <class In>
auto owned(Graph& graph, Wire<In> input) {
  if constexpr (!std::is_const_v<In> || !ItemType<In>) {
    return input;
  } else if constexpr (std::copy_constructible<Bare<In>>) {
    const auto copy = [](Inputs inputs, Outputs& outputs, Firing& /*firing*/) {
      append(outputs, inputs.front().read<Bare<In>>());
    };
    return add_node<Bare<In>>(graph, plain_node("copy", NodeKind::apply, copy), input);
  } else {
    static_assert(!ItemType<In>,
                  "tagflow: this skeleton needs items of its own, and cannot copy these; "
                  "std::move the stream");
    return after_mistake;
  }
}

/// A node that calls the function of `step` with an item of each input, and gives its result, if
/// `Out` is an item's type. Its inputs are connected already.
template <Mode mode, class Out, class Step, std::size_t... numbers, class... Ins>
Node node_applying(Step step, const char* default_name, std::index_sequence<numbers...> /*numbers*/,
                   Wire<Ins>... inputs) {
  using Function = FunctionOf<mode, Step>;
  const auto convention = [](Function& function, Inputs tokens, Outputs& outputs, Firing& firing) {
    if constexpr (ItemType<Out>) {
      append(outputs, call_function(function, firing,
                                    argument_from<Function, numbers, Ins>(tokens[numbers])...));
    } else {
      static_cast<void>(call_function(function, firing,
                                      argument_from<Function, numbers, Ins>(tokens[numbers])...));
    }
  };
  Node node = node_calling<mode>(std::move(step), default_name, convention);
  // In a body that cannot filter, a lone absent item is not meant for the function.
  constexpr bool sees_absence = mode.may_drop || sizeof...(Ins) > 1;
  set_inputs(node, {input_from(inputs, sees_absence && TakesAbsent<Function, numbers, Ins>
                                           ? Accepts::absence
                                           : Accepts::values)...});
  return node;
}

}  // namespace tagflow::detail
