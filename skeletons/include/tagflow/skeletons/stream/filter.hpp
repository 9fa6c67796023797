#pragma once

#include <tagflow/skeletons/stream/detail/choices.hpp>
#include <tagflow/skeletons/stream/step.hpp>

#include <utility>

namespace tagflow {
namespace detail {

template <SingleStep Keep>
class FilterSkeleton : public SkeletonBase {
 public:
  explicit FilterSkeleton(Keep keep) : keep_(std::move(keep)) {}

  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    static_assert(mode.may_drop,
                  "tagflow: this body must give one result for each item, so it cannot filter");
    if constexpr (mode.may_drop && check_condition<mode, Keep, In>()) {
      const auto convention = [](auto& keep, Inputs inputs, Outputs& outputs, Firing& firing) {
        Value& item = inputs.front();
        outputs.push_back(holds_for<In>(keep, item, firing) ? std::move(item) : Value(Gap::absent));
      };
      return add_node<In>(graph, node_calling<mode>(std::move(keep_), "filter", convention), input);
    } else {
      return after_mistake;
    }
  }

 private:
  Keep keep_;
};

}  // namespace detail

/// Passes on the items for which `keep(const T& item)` holds. The others become absent: their ages
/// remain, and later steps skip them, unless a function's parameter is a `std::optional`.
template <OneFunction Keep>
Skeleton auto filter(Keep keep) {
  return detail::FilterSkeleton<detail::SkeletonOf<Keep>>(detail::as_skeleton(std::move(keep)));
}

}  // namespace tagflow
