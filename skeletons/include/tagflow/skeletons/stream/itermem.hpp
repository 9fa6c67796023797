#pragma once

#include <tagflow/graph/error.hpp>
#include <tagflow/skeletons/stream/step.hpp>

#include <concepts>
#include <optional>
#include <utility>

namespace tagflow {
namespace detail {

/// Pairs each item with the state that the age before it left. An age without an item leaves the
/// state here, and bypasses the body. The second output says which it was.
template <class State, class In>
class Memory {
 public:
  explicit Memory(State initial) : state_(std::move(initial)) {}

  void operator()(Inputs inputs, Outputs& outputs, Firing& /*firing*/) {
    Value& item = inputs[0];
    if (Value& returned = inputs[1]; returned.has_value()) {
      state_.emplace(returned.take<State>());
    }
    if (item.has_value()) {
      // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the age before has given it back.
      State&& state = std::move(state_).value();
      append(outputs, std::pair<State, Bare<In>>(std::move(state), item.take<In>()));
      append(outputs, true);
      state_.reset();
    } else {
      outputs.emplace_back(Gap::bypassed);
      outputs.push_back(std::move(item));
    }
  }

  template <class Archive>
    requires sendable<State>
  void serialize(Archive& archive) {
    archive(state_);
  }

 private:
  std::optional<State> state_;
};

template <class Result, class State>
concept PairWith =
    InstanceOf<Result, std::pair> && std::same_as<typename Result::first_type, State>;

template <class State, Skeleton Body>
class ItermemSkeleton : public SkeletonBase {
 public:
  ItermemSkeleton(State initial, Body body)
      : initial_(std::move(initial)), body_(std::move(body)) {}

  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    static_assert(!mode.concurrent,
                  "tagflow: itermem holds state, so it cannot be inside a farm, scm or loop");
    if constexpr (mode.concurrent) {
      return after_mistake;
    } else {
      const auto pairs = add_memory(graph, input);
      const auto results = lower<one_for_one(mode)>(std::move(body_), graph, pairs);
      return add_return(graph, owned(graph, results), pairs.producer.node);
    }
  }

 private:
  template <class In>
  Wire<std::pair<State, Bare<In>>> add_memory(Graph& graph, Wire<In> input) {
    Node node = plain_node("itermem", NodeKind::serial, Memory<State, In>(std::move(initial_)));
    node.inputs = {input_from(input, Accepts::absence_and_bypass),
                   input_from(Wire<State>(), Accepts::absence_and_bypass)};
    node.inputs.back().lags = true;
    node.outputs = {&value_type_of<std::pair<State, Bare<In>>>, &value_type_of<bool>};
    return {{graph.add(std::move(node))}};
  }

  template <class Result>
  static auto add_return(Graph& graph, Wire<Result> results, NodeId memory) {
    if constexpr (PairWith<Result, State>) {
      const auto unpair = [](Inputs inputs, Outputs& outputs, Firing& /*firing*/) {
        if (!inputs.front().has_value()) {
          throw Error("itermem's body gave no state, since it is zipped with an absent item");
        }
        auto&& result = inputs.front().take<Result>();
        append(outputs, std::move(result.first));
        append(outputs, std::move(result.second));
      };
      using Out = typename Result::second_type;
      Node node = plain_node("next state", NodeKind::apply, unpair);
      node.inputs = {input_from(results, Accepts::absence_and_bypass),
                     input_from(Wire<bool>{{memory, 1}})};
      node.outputs = {&value_type_of<State>, &value_type_of<Out>};
      const NodeId fork = graph.add(std::move(node));
      graph.connect({fork, 0}, {memory, 1});
      return Wire<Out>{{fork, 1}};
    } else {
      static_assert(!ItemType<Result>,
                    "tagflow: itermem's body must return a std::pair of the next state, with the "
                    "type of the initial one, and a result");
      return after_mistake;
    }
  }

  State initial_;
  Body body_;
};

}  // namespace detail

/// Carries a state from each item to the next. `body` is any skeleton from `std::pair<State, In>`
/// to `std::pair<State, Out>`. It works on one item at a time, whose parts may use all ranks, while
/// the rest of the pipeline goes on with other ages.
template <std::move_constructible State, class Body>
Skeleton auto itermem(State initial, Body body) {
  return detail::ItermemSkeleton(std::move(initial), detail::as_skeleton(std::move(body)));
}

}  // namespace tagflow
