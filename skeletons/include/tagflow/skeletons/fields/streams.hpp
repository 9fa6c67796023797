#pragma once

// A FieldProgram as a part of a pipeline. Each item that it takes is one age, absent ones apart.
// The items that it gives form a new stream.

#include <tagflow/skeletons/fields/field_program.hpp>
#include <tagflow/skeletons/fields/kernel_builder.hpp>
#include <tagflow/skeletons/stream/detail/typed_kernel.hpp>
#include <tagflow/skeletons/stream/skeleton.hpp>

#include <concepts>
#include <optional>
#include <utility>

namespace tagflow {
namespace detail {

template <class Taken, class Given>
class FieldSkeleton : public SkeletonBase {
 public:
  static constexpr bool may_begin = !ItemType<Taken>;

  explicit FieldSkeleton(fields::FieldProgram program) : program_(std::move(program)) {}

  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    static_assert(!mode.concurrent && mode.may_drop && mode.may_renumber,
                  "tagflow: fields have ages of their own, so only a pipeline can hold them");
    static_assert(std::same_as<Bare<In>, Taken>,
                  "tagflow: these fields do not take what the step before them gives");
    const Outlet output = std::move(program_).add_to(
        graph, ItemType<Taken> ? std::optional(input.producer) : std::nullopt, ItemType<Given>);
    if constexpr (ItemType<Given>) {
      Node head = passing_node("items", NodeKind::serial);
      head.numbering = Numbering::zipped;
      head.light = true;
      return add_node<Given>(graph, std::move(head), Wire<Given>{output});
    } else {
      return Wire<AfterSink>();
    }
  }

 private:
  fields::FieldProgram program_;
};

}  // namespace detail

namespace fields {

template <class Given>
Skeleton auto as_source(FieldProgram program, Outlet<Given> /*outlet*/) {
  return detail::FieldSkeleton<detail::BeforeSource, Given>(std::move(program));
}

template <class Taken, class Given>
Skeleton auto as_stage(FieldProgram program, Inlet<Taken> /*inlet*/, Outlet<Given> /*outlet*/) {
  return detail::FieldSkeleton<Taken, Given>(std::move(program));
}

template <class Taken>
Skeleton auto as_sink(FieldProgram program, Inlet<Taken> /*inlet*/) {
  return detail::FieldSkeleton<Taken, detail::AfterSink>(std::move(program));
}

}  // namespace fields
}  // namespace tagflow
