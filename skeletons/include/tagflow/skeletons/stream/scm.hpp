#pragma once

#include <tagflow/graph/error.hpp>
#include <tagflow/skeletons/stream/step.hpp>

#include <concepts>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace tagflow {
namespace detail {

template <class Whole, class Part>
struct SplitConvention {
  using Out = Part;
  static constexpr NodeKind kind = NodeKind::scatter;
  static constexpr const char* default_name = "split";

  int parts = 1;

  template <class Function>
  void fire(Function& split, std::span<Value> inputs, std::vector<Value>& outputs,
            Firing& firing) const {
    auto pieces = call_function(split, firing, inputs.front().read<Whole>(), int{parts});
    for (auto&& piece : pieces) {
      // The cast turns an element of std::vector<bool> into a bool.
      outputs.push_back(Value::of(static_cast<Part>(std::move(piece))));
    }
  }
};

template <class Part, class Result>
struct MergeConvention {
  using Out = Result;
  static constexpr NodeKind kind = NodeKind::gather;
  static constexpr const char* default_name = "merge";

  template <class Function>
  void fire(Function& merge, std::span<Value> inputs, std::vector<Value>& outputs,
            Firing& firing) const {
    std::vector<Part> parts;
    parts.reserve(inputs.size());
    for (Value& input : inputs) {
      parts.push_back(input.take<Part>());
    }
    outputs.push_back(Value::of(call_function(merge, firing, std::move(parts))));
  }
};

template <class Function, class Whole>
concept SplitFunction = KernelFunction<Function, const Whole&, int> &&
                        InstanceOf<ResultOf<Function, const Whole&, int>, std::vector>;

template <class Function, class Part>
concept MergeFunction = KernelFunction<Function, std::vector<Part>> &&
                        !std::is_void_v<ResultOf<Function, std::vector<Part>>>;

template <Role role, class Given, class In>
auto lower_split(Graph& graph, Wire<In> input, StepSkeleton<role, Given> split, int parts) {
  using Holder = HolderOf<Mode::concurrent, Given>;
  using Function = typename Holder::Function;
  if constexpr (ItemType<In> && SplitFunction<Function, In>) {
    using Part = typename ResultOf<Function, const In&, int>::value_type;
    return add_node<Holder>(graph, input, split.name(), std::move(split.function()),
                            SplitConvention<In, Part>{parts});
  } else {
    static_assert(!std::same_as<In, BeforeSource>, "tagflow: a program must begin with a source");
    static_assert(!std::same_as<In, AfterSink>, "tagflow: nothing can follow a sink");
    static_assert(!ItemType<In>,
                  "tagflow: scm's split must be callable as const with (const T& item, int parts), "
                  "and return a std::vector");
    return Wire<AfterMistake>{};
  }
}

template <Role role, class Given, class Part>
auto lower_merge(Graph& graph, Wire<Part> input, StepSkeleton<role, Given> merge) {
  using Holder = HolderOf<Mode::concurrent, Given>;
  using Function = typename Holder::Function;
  if constexpr (ItemType<Part> && MergeFunction<Function, Part>) {
    return add_node<Holder>(graph, input, merge.name(), std::move(merge.function()),
                            MergeConvention<Part, ResultOf<Function, std::vector<Part>>>());
  } else {
    static_assert(!ItemType<Part>,
                  "tagflow: scm's merge must be callable as const with a std::vector of compute's "
                  "results, and return a value");
    return Wire<AfterMistake>{};
  }
}

template <Skeleton Split, Skeleton Compute, Skeleton Merge>
class ScmSkeleton : public SkeletonBase {
 public:
  ScmSkeleton(int parts, Split split, Compute compute, Merge merge)
      : parts_(parts),
        split_(std::move(split)),
        compute_(std::move(compute)),
        merge_(std::move(merge)) {}

  template <Mode mode, class In>
  auto lower(Graph& graph, Wire<In> input) && {
    const auto parts = lower_split(graph, input, std::move(split_), parts_);
    const auto results = std::move(compute_).template lower<Mode::concurrent>(graph, parts);
    return lower_merge(graph, results, std::move(merge_));
  }

 private:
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
template <class Split, class Compute, class Merge>
Skeleton auto scm(int parts, Split split, Compute compute, Merge merge) {
  if (parts < 1) {
    throw UsageError("scm needs at least 1 part, not " + std::to_string(parts));
  }
  return detail::ScmSkeleton(parts, detail::as_skeleton(std::move(split)),
                             detail::as_skeleton(std::move(compute)),
                             detail::as_skeleton(std::move(merge)));
}

}  // namespace tagflow
