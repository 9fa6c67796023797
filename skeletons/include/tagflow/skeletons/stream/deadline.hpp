#pragma once

#include <tagflow/graph/timing.hpp>
#include <tagflow/skeletons/stream/detail/choices.hpp>
#include <tagflow/skeletons/stream/step.hpp>

#include <chrono>
#include <concepts>
#include <utility>

namespace tagflow {
namespace detail {

template <Skeleton Best, Skeleton Fallback>
class DeadlineSkeleton : public SkeletonBase {
 public:
  DeadlineSkeleton(std::chrono::nanoseconds budget, Best best, Fallback fallback)
      : budget_(budget), best_(std::move(best)), fallback_(std::move(fallback)) {}

  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    // Both sides may be reading the item at once.
    using Shared = Wire<const Bare<In>>;
    if constexpr (check<typename Shared::Item>()) {
      const NodeId race = add_race(graph, input);
      const auto best = lower<concurrent_body>(named_by_default(std::move(best_), "best"), graph,
                                               Shared{{race, 0}});
      const auto fallback = lower<concurrent_body>(
          named_by_default(std::move(fallback_), "fallback"), graph, Shared{{race, 1}});
      // A side may give the item itself, which the other may go on reading.
      const auto first = owned(graph, best);
      return add_merge(graph, first, owned(graph, fallback));
    } else {
      return after_mistake;
    }
  }

 private:
  template <class Item>
  static constexpr bool check() {
    using First = Bare<OutputOf<concurrent_body, Best, Item>>;
    using Second = Bare<OutputOf<concurrent_body, Fallback, Item>>;
    if constexpr (std::same_as<First, AfterMistake> || std::same_as<Second, AfterMistake>) {
      return false;
    } else {
      static_assert(std::same_as<First, Second>,
                    "tagflow: a deadline's best and fallback must give the same type");
      return std::same_as<First, Second>;
    }
  }

  template <class In>
  NodeId add_race(Graph& graph, Wire<In> input) const {
    const auto choose_best = [](Inputs /*item*/, Outputs& outputs, Firing& /*firing*/) {
      append(outputs, true);
    };
    Node node = plain_node("deadline", NodeKind::choice, choose_best);
    node.outputs = {&value_type_of<Bare<In>>};
    node.budget = budget_;
    return add_node<In>(graph, std::move(node), input).producer.node;
  }

  std::chrono::nanoseconds budget_;
  Best best_;
  Fallback fallback_;
};

}  // namespace detail

/// Gives the result of the skeleton `best` for each item, if that comes within `budget` of the
/// item's arrival here and within its age's deadline, and else that of `fallback`. Both are
/// concurrent, and only read the item. Throws UsageError on a budget that is out of range.
template <class Best, class Fallback>
Skeleton auto deadline(std::chrono::duration<double> budget, Best best, Fallback fallback) {
  detail::check_time("a deadline's budget", budget);
  return detail::DeadlineSkeleton(std::chrono::round<std::chrono::nanoseconds>(budget),
                                  detail::as_skeleton(std::move(best)),
                                  detail::as_skeleton(std::move(fallback)));
}

}  // namespace tagflow
