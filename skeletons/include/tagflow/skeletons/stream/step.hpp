#pragma once

// The skeletons of one function each. That function may take a Firing& as its last parameter, and
// may be replaced by a factory (factory.hpp). A serial one may have a member `finish()` or
// `finish(Firing&)`, which is called when its stream has ended, also after a failure, and may
// throw. For checkpoints it may have `checkpoint()` and `resume(state)`, and `identity()`; see
// docs/long-jobs.md.

#include <tagflow/skeletons/stream/detail/typed_kernel.hpp>
#include <tagflow/skeletons/stream/skeleton.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

namespace tagflow {
namespace detail {

/// A bare function's role follows from its place and its result.
enum class Role : std::uint8_t { bare, source, stage, sink };

template <class Function>
concept SourceFunction = KernelFunction<Function> && InstanceOf<ResultOf<Function>, std::optional>;

template <Role role, class FunctionOrFactory>
class StepSkeleton : public SkeletonBase {
 public:
  using Given = FunctionOrFactory;
  static constexpr bool may_begin = role == Role::source || role == Role::bare;

  StepSkeleton(std::string name, Given given) : name_(std::move(name)), given_(std::move(given)) {}

  const std::string& name() const noexcept { return name_; }
  Given& function() noexcept { return given_; }

  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    if constexpr (!ItemType<In>) {
      return add_source(graph);
    } else if constexpr (role == Role::source) {
      static_assert(!ItemType<In>, "tagflow: a source can only come first in a program");
      return after_mistake;
    } else if constexpr (check_takes<FunctionOf<mode, StepSkeleton>, In>()) {
      return add_consumer<mode>(graph, input);
    } else {
      return after_mistake;
    }
  }

 private:
  auto add_source(Graph& graph) {
    using Function = FunctionOf<whole_program, StepSkeleton>;
    static_assert(SourceFunction<Function>,
                  "tagflow: a source takes no item and returns a std::optional, empty at the end");
    if constexpr (SourceFunction<Function>) {
      const auto convention = [](Function& next, Inputs /*none*/, Outputs& outputs,
                                 Firing& firing) {
        if (ResultOf<Function> item = call_function(next, firing)) {
          append(outputs, std::move(*item));
        }
      };
      return add_node<Bare<typename ResultOf<Function>::value_type>>(
          graph, node_calling<whole_program>(std::move(*this), "source", convention));
    } else {
      return after_mistake;
    }
  }

  template <Mode mode, class In>
  auto add_consumer(Graph& graph, Wire<In> input) {
    using Result = ResultOf<FunctionOf<mode, StepSkeleton>, In>;
    constexpr bool is_stage = role != Role::sink && !std::is_void_v<Result>;
    if constexpr (is_stage || (role != Role::stage && !mode.concurrent && mode.may_drop)) {
      using Out = std::conditional_t<is_stage, Result, AfterSink>;
      return add_node<Out>(graph,
                           node_applying<mode, Out>(std::move(*this), is_stage ? "stage" : "sink",
                                                    std::index_sequence<0>(), input));
    } else {
      static_assert(role == Role::sink, "tagflow: a stage must return a value");
      static_assert(role != Role::sink,
                    "tagflow: a sink cannot be inside a farm, another body or a call");
      return after_mistake;
    }
  }

  std::string name_;
  Given given_;
};

template <class T>
inline constexpr bool is_step = false;

template <Role role, class Given>
inline constexpr bool is_step<StepSkeleton<role, Given>> = true;

template <class T>
concept SingleStep = is_step<T>;

/// Names `part` if it is one function that has no name.
template <class Part>
Part named_by_default(Part part, const char* name) {
  if constexpr (SingleStep<Part>) {
    return Part(part.name().empty() ? name : part.name(), std::move(part.function()));
  } else {
    return part;
  }
}

/// Lets a bare function or factory serve wherever a skeleton does.
template <class Part>
auto as_skeleton(Part part) {
  if constexpr (Skeleton<Part>) {
    return part;
  } else {
    return StepSkeleton<Role::bare, Part>("", std::move(part));
  }
}

template <class Part>
using SkeletonOf = decltype(as_skeleton(std::declval<Part>()));

}  // namespace detail

/// A function, a factory of one, or either wrapped in `stage` to name it; no larger skeleton.
template <class T>
concept OneFunction = detail::SingleStep<T> || !Skeleton<T>;

/// Starts a stream, on rank 0 unless pinned. `next()` returns a `std::optional` of each item in
/// turn, and an empty one at the end. If it has a member `length()`, progress is shown against
/// that.
template <class Next>
Skeleton auto source(std::string name, Next next) {
  return detail::StepSkeleton<detail::Role::source, Next>(std::move(name), std::move(next));
}

/// Turns each item into `transform(item)`. In a pipeline it is serial: it sees the items in age
/// order, on one rank, and may hold state. Inside a farm or scm it must be callable as const.
template <class Transform>
Skeleton auto stage(std::string name, Transform transform) {
  return detail::StepSkeleton<detail::Role::stage, Transform>(std::move(name),
                                                              std::move(transform));
}

/// Ends a stream, on rank 0 unless pinned: calls `consume(item)` in age order.
template <class Consume>
Skeleton auto sink(std::string name, Consume consume) {
  return detail::StepSkeleton<detail::Role::sink, Consume>(std::move(name), std::move(consume));
}

// The same three, named for their role.

template <class Next>
Skeleton auto source(Next next) {
  return source("", std::move(next));
}

template <class Transform>
Skeleton auto stage(Transform transform) {
  return stage("", std::move(transform));
}

template <class Consume>
Skeleton auto sink(Consume consume) {
  return sink("", std::move(consume));
}

}  // namespace tagflow
