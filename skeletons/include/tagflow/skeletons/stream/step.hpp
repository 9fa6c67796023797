#pragma once

// The skeletons of one function each. That function may take a Firing& as its last parameter, and
// may be replaced by a factory (factory.hpp). A serial one may have a member `finish()` or
// `finish(Firing&)`, which is called when its stream has ended, also after a failure, and may
// throw.

#include <tagflow/skeletons/stream/detail/holders.hpp>
#include <tagflow/skeletons/stream/detail/step_conventions.hpp>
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

/// Fails to compile, with the reason, unless `Function` can take items of type `In`.
template <class Function, class In>
constexpr bool check_takes() {
  constexpr bool fits = KernelFunction<Function, In>;
  if constexpr (!fits) {
    constexpr bool fits_if_mutable = KernelFunction<std::remove_const_t<Function>, In>;
    static_assert(!fits_if_mutable,
                  "tagflow: a function inside a farm or scm runs concurrently, so it must be "
                  "callable as const; remove `mutable`, or use per_worker");
    static_assert(fits_if_mutable,
                  "tagflow: this function cannot take what the step before it gives, by value or "
                  "by const reference");
  }
  return fits;
}

template <Role role, class Given>
class StepSkeleton : public SkeletonBase {
 public:
  StepSkeleton(std::string name, Given given) : name_(std::move(name)), given_(std::move(given)) {}

  const std::string& name() const noexcept { return name_; }
  Given& function() noexcept { return given_; }

  template <Mode mode, class In>
  auto lower(Graph& graph, Wire<In> input) && {
    constexpr bool is_first = std::same_as<In, BeforeSource>;
    constexpr bool may_be_source = role == Role::source || role == Role::bare;
    if constexpr (is_first && may_be_source) {
      return lower_source(graph, input);
    } else if constexpr (ItemType<In> && role != Role::source) {
      return lower_consumer<mode>(graph, input);
    } else {
      static_assert(!is_first, "tagflow: a program must begin with a source");
      static_assert(!ItemType<In>, "tagflow: a source can only come first in a program");
      static_assert(!std::same_as<In, AfterSink>, "tagflow: nothing can follow a sink");
      return Wire<AfterMistake>{};
    }
  }

 private:
  template <class In>
  auto lower_source(Graph& graph, Wire<In> input) {
    using Holder = HolderOf<Mode::serial, Given>;
    using Function = typename Holder::Function;
    static_assert(SourceFunction<Function>,
                  "tagflow: a source takes no item and returns a std::optional, empty at the end");
    if constexpr (SourceFunction<Function>) {
      using Item = typename ResultOf<Function>::value_type;
      return add_node<Holder>(graph, input, name_, std::move(given_), SourceConvention<Item>());
    } else {
      return Wire<AfterMistake>{};
    }
  }

  template <Mode mode, class In>
  auto lower_consumer(Graph& graph, Wire<In> input) {
    using Holder = HolderOf<mode, Given>;
    using Function = typename Holder::Function;
    if constexpr (check_takes<Function, In>()) {
      using Result = ResultOf<Function, In>;
      constexpr bool is_stage = role != Role::sink && !std::is_void_v<Result>;
      if constexpr (is_stage) {
        return add_node<Holder>(graph, input, name_, std::move(given_),
                                StageConvention<mode, In, Result>());
      } else if constexpr (role != Role::stage && mode == Mode::serial) {
        return add_node<Holder>(graph, input, name_, std::move(given_), SinkConvention<In>());
      } else {
        static_assert(role == Role::sink, "tagflow: a stage must return a value");
        static_assert(role != Role::sink, "tagflow: a sink cannot be inside a farm or scm");
        return Wire<AfterMistake>{};
      }
    } else {
      return Wire<AfterMistake>{};
    }
  }

  std::string name_;
  Given given_;
};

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

/// Starts a stream, on rank 0. `next()` returns a `std::optional` of each item in turn, and an
/// empty one at the end. If it has a member `length()`, progress is shown against that.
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

/// Ends a stream, on rank 0: calls `consume(item)` in age order.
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
