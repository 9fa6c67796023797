#pragma once

#include <tagflow/skeletons/stream/detail/contexts.hpp>
#include <tagflow/skeletons/stream/step.hpp>

#include <concepts>
#include <utility>
#include <vector>

namespace tagflow {
namespace detail {

/// Each item's fold starts from a copy of `initial`, or from what that factory makes.
template <class Initial>
auto fresh_total(const Initial& initial, Firing& firing) {
  if constexpr (is_factory<Initial>) {
    return call_function(initial.make, firing);
  } else {
    return initial;
  }
}

/// The total has the type that `Function` returns, so that an initial 0 does not make it an int.
template <class Function, class First, class Result>
concept Accumulator = GivesValue<Function, First, Result> &&
                      std::constructible_from<ResultOf<Function, First, Result>, First> &&
                      std::same_as<ResultOf<Function, ResultOf<Function, First, Result>, Result>,
                                   ResultOf<Function, First, Result>>;

template <Skeleton Compute, class Initial, SingleStep Accumulate>
class DataFarmSkeleton : public SkeletonBase {
 public:
  DataFarmSkeleton(Compute compute, Initial initial, Accumulate accumulate)
      : compute_(std::move(compute)),
        initial_(std::move(initial)),
        accumulate_(std::move(accumulate)) {}

  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    constexpr bool is_vector = InstanceOf<Bare<In>, std::vector>;
    static_assert(is_vector, "tagflow: data_farm's item must be a std::vector");
    if constexpr (is_vector) {
      using Result = OutputOf<concurrent_body, Compute, typename In::value_type>;
      if constexpr (ItemType<Result> && Accumulator<Function, First, Result>) {
        return add_farm<ResultOf<Function, First, Result>, Result>(graph, input);
      } else {
        static_assert(!ItemType<Result>,
                      "tagflow: data_farm's accumulate must be callable as const with (total, "
                      "result), and return the new total");
        return after_mistake;
      }
    } else {
      return after_mistake;
    }
  }

 private:
  using Function = FunctionOf<concurrent_body, Accumulate>;
  using First = decltype(fresh_total(std::declval<Initial>(), std::declval<Firing&>()));

  template <class Total, class Result, class In>
  Wire<Total> add_farm(Graph& graph, Wire<In> input) {
    auto deal = [initial = std::move(initial_)](Inputs inputs, Outputs& outputs, Firing& firing) {
      outputs.push_back(std::move(inputs.front()));
      append(outputs, static_cast<Total>(fresh_total(initial, firing)));
    };
    const auto convention = [](Function& function, Inputs inputs, Outputs& outputs,
                               Firing& firing) {
      append(outputs,
             call_function(function, firing, inputs[0].take<Total>(), inputs[1].take<Result>()));
    };
    const auto elements =
        add_scatter<In>(graph, plain_node("deal", NodeKind::scatter, std::move(deal)), input);
    const auto results = lower<concurrent_body>(std::move(compute_), graph, elements);
    Node fold = node_calling<concurrent_body>(std::move(accumulate_), "accumulate", convention);
    fold.kind = NodeKind::gather;
    fold.folds = true;
    return add_node<Total>(graph, std::move(fold), results);
  }

  Compute compute_;
  Initial initial_;
  Accumulate accumulate_;
};

}  // namespace detail

/// Applies the skeleton `compute` to all elements of each item, a `std::vector`, at once. The
/// results are folded in index order as they arrive: `total = accumulate(std::move(total),
/// result)`.
///
/// Each item starts from a copy of `initial`. Where that cannot be copied, give `deferred(make)`.
/// Only a bounded number of elements is ever ahead of the fold.
template <class Compute, std::copy_constructible Initial, OneFunction Accumulate>
Skeleton auto data_farm(Compute compute, Initial initial, Accumulate accumulate) {
  return detail::DataFarmSkeleton(detail::as_skeleton(std::move(compute)), std::move(initial),
                                  detail::as_skeleton(std::move(accumulate)));
}

}  // namespace tagflow
