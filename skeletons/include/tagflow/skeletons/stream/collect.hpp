#pragma once

#include <tagflow/skeletons/stream/step.hpp>

#include <concepts>
#include <utility>

namespace tagflow {
namespace detail {

template <class Container>
class Collector {
 public:
  explicit Collector(Container& container) : container_(&container) {}

  template <std::convertible_to<typename Container::value_type> Item>
  void operator()(Item&& item) const {
    container_->insert(container_->end(), std::forward<Item>(item));
  }

  const Container& checkpoint() const { return *container_; }
  void resume(Container container) { *container_ = std::move(container); }

 private:
  Container* container_;
};

}  // namespace detail

/// A sink that adds each item to the end of `container`, which must outlive the run. Only the
/// container on the sink's rank is filled.
template <class Container>
  requires requires(Container& container, typename Container::value_type item) {
    container.insert(container.end(), std::move(item));
  }
Skeleton auto collect(Container& container) {
  return sink("collect", detail::Collector<Container>(container));
}

}  // namespace tagflow
