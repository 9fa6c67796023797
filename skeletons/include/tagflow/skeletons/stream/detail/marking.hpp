#pragma once

#include <tagflow/skeletons/stream/step.hpp>

#include <utility>

namespace tagflow::detail {

/// Adds the beginning of a program, and then has `(graph.*mark)` give its source an attribute.
template <auto mark, class Attribute, Skeleton Beginning>
class MarkingSkeleton : public SkeletonBase {
 public:
  static constexpr bool may_begin = true;

  MarkingSkeleton(Attribute attribute, Beginning beginning)
      : attribute_(std::move(attribute)), beginning_(std::move(beginning)) {}

  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    static_assert(!ItemType<In>,
                  "tagflow: live and in_group take a source, so they can only come first in a "
                  "program");
    if constexpr (ItemType<In>) {
      return after_mistake;
    } else {
      const NodeId first = graph.size();
      const auto output = lower<mode>(std::move(beginning_), graph, input);
      (graph.*mark)(first, attribute_);
      return output;
    }
  }

 private:
  Attribute attribute_;
  Beginning beginning_;
};

template <auto mark, class Attribute, class Beginning>
Skeleton auto marked(Attribute attribute, Beginning beginning) {
  return MarkingSkeleton<mark, Attribute, SkeletonOf<Beginning>>(std::move(attribute),
                                                                 as_skeleton(std::move(beginning)));
}

}  // namespace tagflow::detail
