#pragma once

#include <tagflow/graph/error.hpp>
#include <tagflow/skeletons/stream/step.hpp>

#include <concepts>
#include <optional>
#include <type_traits>
#include <utility>

namespace tagflow {
namespace detail {

/// The token that stands for a failed `Result`.
template <class Result, class Function, class Item>
Value substitute_from(Function& handler, const Item& item, const Error& error, Firing& firing) {
  using Given = ResultOf<Function, const Item&, const Error&>;
  if constexpr (std::is_void_v<Given>) {
    call_function(handler, firing, item, error);
    return Value(Gap::absent);
  } else if constexpr (std::convertible_to<Given, Result>) {
    return Value::of(static_cast<Result>(call_function(handler, firing, item, error)));
  } else {
    std::optional<Result> substitute = call_function(handler, firing, item, error);
    return substitute ? Value::of(std::move(*substitute)) : Value(Gap::absent);
  }
}

template <Skeleton Body, SingleStep Handler>
class RecoverSkeleton : public SkeletonBase {
 public:
  RecoverSkeleton(Body body, Handler handler)
      : body_(std::move(body)), handler_(std::move(handler)) {}

  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    // The handler may need the item after the body.
    const Wire<const Bare<In>> items{input.producer};
    const NodeId first = graph.size();
    const auto results =
        owned(graph, lower<keeping_ages(concurrently(mode))>(std::move(body_), graph, items));
    graph.guard(first);
    if constexpr (check<mode, Bare<In>, typename decltype(results)::Item>()) {
      return add_handler(graph, items, results);
    } else {
      return after_mistake;
    }
  }

 private:
  using Function = FunctionOf<concurrent_body, Handler>;

  template <Mode mode, class Item, class Result>
  static constexpr bool check() {
    constexpr bool fits = KernelFunction<Function, const Item&, const Error&>;
    if constexpr (ItemType<Result> && fits) {
      using Given = ResultOf<Function, const Item&, const Error&>;
      constexpr bool substitutes = std::convertible_to<Given, Result>;
      constexpr bool may_give_nothing =
          std::is_void_v<Given> || std::convertible_to<Given, std::optional<Result>>;
      static_assert(substitutes || may_give_nothing,
                    "tagflow: recover's handler must return what the body does, a std::optional "
                    "of that, or nothing");
      static_assert(substitutes || !may_give_nothing || mode.may_drop,
                    "tagflow: this body must give one result for each item, so recover's handler "
                    "must return a substitute");
      return substitutes || (may_give_nothing && mode.may_drop);
    } else {
      static_assert(fits || !ItemType<Result>,
                    "tagflow: recover's handler must be callable as const with (const T& item, "
                    "const Error& error)");
      return false;
    }
  }

  template <class Item, class Result>
  Wire<Result> add_handler(Graph& graph, Wire<const Item> items, Wire<Result> results) {
    const auto convention = [](Function& handler, Inputs inputs, Outputs& outputs, Firing& firing) {
      if (inputs[1].has_value()) {
        outputs.push_back(std::move(inputs[1]));
        return;
      }
      const auto& mishap = inputs[1].read<Mishap>();
      const Error error(mishap.message, mishap.origin);
      outputs.push_back(substitute_from<Result>(handler, inputs[0].read<Item>(), error, firing));
    };
    Node node = node_calling<concurrent_body>(std::move(handler_), "recover", convention);
    node.inputs = {input_from(items), input_from(results, Accepts::failure)};
    return add_node<Result>(graph, std::move(node));
  }

  Body body_;
  Handler handler_;
};

}  // namespace detail

/// Applies the skeleton `body` to many items at once, as a farm does. Where anything in it throws,
/// the run goes on, and `handler(const T& item, const Error& error)` decides what stands for that
/// item's result. It returns a substitute, a `std::optional` of one, or nothing; with none, the
/// result is absent. The body only reads its item. Both are concurrent, and may fire on any rank.
///
/// What the handler or a factory throws, and a CancelledError, fail the run all the same.
template <class Body, OneFunction Handler>
Skeleton auto recover(Body body, Handler handler) {
  return detail::RecoverSkeleton(detail::as_skeleton(std::move(body)),
                                 detail::as_skeleton(std::move(handler)));
}

}  // namespace tagflow
