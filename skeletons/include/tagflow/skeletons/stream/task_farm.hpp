#pragma once

#include <tagflow/skeletons/stream/detail/choices.hpp>
#include <tagflow/skeletons/stream/detail/contexts.hpp>
#include <tagflow/skeletons/stream/step.hpp>

#include <concepts>
#include <utility>
#include <vector>

namespace tagflow {
namespace detail {

template <class Function, class Result, class Argument>
concept Gives =
    KernelFunction<Function, Argument> && std::same_as<ResultOf<Function, Argument>, Result>;

///     is_trivial ─yes─► solve ───────────────────────────► rejoin
///         ▲  └────no──► divide ─► recursion ─► combine ──────┘
///         └───────────────────────────┘
template <SingleStep IsTrivial, Skeleton Solve, SingleStep Divide, SingleStep Combine>
class TaskFarmSkeleton : public SkeletonBase {
 public:
  TaskFarmSkeleton(IsTrivial is_trivial, Solve solve, Divide divide, Combine combine)
      : is_trivial_(std::move(is_trivial)),
        solve_(std::move(solve)),
        divide_(std::move(divide)),
        combine_(std::move(combine)) {}

  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    const auto problems = owned(graph, input);
    if constexpr (check<typename decltype(problems)::Item>()) {
      return add_farm(graph, problems);
    } else {
      return after_mistake;
    }
  }

 private:
  using DivideFunction = FunctionOf<concurrent_body, Divide>;

  template <class Problem>
  using Solution = Bare<OutputOf<concurrent_body, Solve, Problem>>;

  template <class Problem>
  static constexpr bool check() {
    if constexpr (!ItemType<Problem>) {
      return false;
    } else if constexpr (!check_condition<concurrent_body, IsTrivial, Problem>() ||
                         !ItemType<Solution<Problem>>) {
      return false;
    } else {
      constexpr bool divides = Gives<DivideFunction, std::vector<Problem>, Problem>;
      constexpr bool combines = Gives<FunctionOf<concurrent_body, Combine>, Solution<Problem>,
                                      std::vector<Solution<Problem>>>;
      static_assert(divides,
                    "tagflow: task_farm's divide must be callable as const with a problem, and "
                    "return a std::vector of problems of the same type");
      static_assert(combines,
                    "tagflow: task_farm's combine must be callable as const with a std::vector of "
                    "solve's results, and return one of the same type");
      return divides && combines;
    }
  }

  template <class Problem>
  auto add_farm(Graph& graph, Wire<Problem> input) {
    const auto convention = [](DivideFunction& divide, Inputs inputs, Outputs& outputs,
                               Firing& firing) {
      append(outputs, call_function(divide, firing, inputs.front().take<Problem>()));
    };
    const auto [trivial, hard] = add_choice(graph, std::move(is_trivial_), "is_trivial", input);
    const auto smaller = add_scatter<std::vector<Problem>>(
        graph, node_calling<concurrent_body>(std::move(divide_), "divide", convention), hard);
    const auto results = add_node<Solution<Problem>>(
        graph, {.name = "recursion", .kind = NodeKind::recursion}, smaller);
    const auto solved =
        lower<concurrent_body>(named_by_default(std::move(solve_), "solve"), graph, trivial);
    return add_merge(graph, owned(graph, solved),
                     add_gather(graph, std::move(combine_), "combine", results));
  }

  IsTrivial is_trivial_;
  Solve solve_;
  Divide divide_;
  Combine combine_;
};

}  // namespace detail

/// Divide and conquer, to any depth, on all workers of all ranks.
///
/// - If `is_trivial(const P& problem)`, the result is that of the skeleton `solve`, from P to R.
/// - Otherwise `divide(P problem)` returns a `std::vector<P>`, of any length, and the result is
///   `combine(std::vector<R>)` of theirs, in that order.
///
/// A problem that `divide` takes by const reference lives until its `combine` has returned.
template <OneFunction IsTrivial, class Solve, OneFunction Divide, OneFunction Combine>
Skeleton auto task_farm(IsTrivial is_trivial, Solve solve, Divide divide, Combine combine) {
  return detail::TaskFarmSkeleton(
      detail::as_skeleton(std::move(is_trivial)), detail::as_skeleton(std::move(solve)),
      detail::as_skeleton(std::move(divide)), detail::as_skeleton(std::move(combine)));
}

}  // namespace tagflow
