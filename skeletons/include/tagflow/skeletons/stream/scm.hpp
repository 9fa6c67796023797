#pragma once

#include <tagflow/graph/error.hpp>
#include <tagflow/skeletons/stream/detail/contexts.hpp>
#include <tagflow/skeletons/stream/step.hpp>

#include <string>
#include <utility>
#include <vector>

namespace tagflow {
namespace detail {

template <SingleStep Split, Skeleton Compute, SingleStep Merge>
class ScmSkeleton : public SkeletonBase {
 public:
  ScmSkeleton(int parts, Split split, Compute compute, Merge merge)
      : parts_(parts),
        split_(std::move(split)),
        compute_(std::move(compute)),
        merge_(std::move(merge)) {}

  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    const auto results =
        lower<concurrent_body>(std::move(compute_), graph, add_split(graph, input));
    return add_merge_step(graph, owned(graph, results));
  }

 private:
  template <class In>
  auto add_split(Graph& graph, Wire<In> input) {
    using Function = FunctionOf<concurrent_body, Split>;
    constexpr bool fits = GivesVector<Function, const In&, int>;
    static_assert(fits,
                  "tagflow: scm's split must be callable as const with (const T& item, int parts), "
                  "and return a std::vector");
    if constexpr (fits) {
      const auto convention = [parts = parts_](Function& split, Inputs inputs, Outputs& outputs,
                                               Firing& firing) {
        const auto& whole = inputs.front().read<Bare<In>>();
        append(outputs, call_function(split, firing, whole, int{parts}));
      };
      return add_scatter<ResultOf<Function, const In&, int>>(
          graph, node_calling<concurrent_body>(std::move(split_), "split", convention), input);
    } else {
      return after_mistake;
    }
  }

  template <class Result>
  auto add_merge_step(Graph& graph, Wire<Result> results) {
    if constexpr (ItemType<Result> &&
                  GivesValue<FunctionOf<concurrent_body, Merge>, std::vector<Result>>) {
      return add_gather(graph, std::move(merge_), "merge", results);
    } else {
      static_assert(!ItemType<Result>,
                    "tagflow: scm's merge must be callable as const with a std::vector of "
                    "compute's results, and return a value");
      return after_mistake;
    }
  }

  int parts_;
  Split split_;
  Compute compute_;
  Merge merge_;
};

}  // namespace detail

/// Split, compute, merge: works on the parts of each item at once.
///
/// - `split(const T& item, int parts)` returns a `std::vector<A>`, of any length. The item lives
///   until `merge` returns, so parts may be views of it.
/// - `compute` is any skeleton from A to B.
/// - `merge(std::vector<B>)` gets the results in the order of their parts.
///
/// All three run concurrently. Wrap `split` or `merge` in `stage` to name it.
/// Throws UsageError if `parts` is below 1.
template <OneFunction Split, class Compute, OneFunction Merge>
Skeleton auto scm(int parts, Split split, Compute compute, Merge merge) {
  if (parts < 1) {
    throw UsageError("scm needs at least 1 part, not " + std::to_string(parts));
  }
  return detail::ScmSkeleton(parts, detail::as_skeleton(std::move(split)),
                             detail::as_skeleton(std::move(compute)),
                             detail::as_skeleton(std::move(merge)));
}

}  // namespace tagflow
