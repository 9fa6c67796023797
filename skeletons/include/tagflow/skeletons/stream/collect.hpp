#pragma once

#include <tagflow/skeletons/stream/step.hpp>

#include <concepts>
#include <utility>

namespace tagflow {

/// A sink that adds each item to the end of `container`, which must outlive the run. Only the
/// container on the sink's rank is filled.
template <class Container>
  requires requires(Container& container, typename Container::value_type item) {
    container.insert(container.end(), std::move(item));
  }
Skeleton auto collect(Container& container) {
  return sink("collect",
              [&container]<std::convertible_to<typename Container::value_type> Item>(Item&& item) {
                container.insert(container.end(), std::forward<Item>(item));
              });
}

}  // namespace tagflow
