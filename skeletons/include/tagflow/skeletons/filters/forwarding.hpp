#pragma once

#include <tagflow/skeletons/filters/filter_graph.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <memory>
#include <vector>

namespace tagflow {

namespace detail::filters {

/// Unlike `Items`, it takes a vector of bool too.
template <class T>
RawItems raw_copy_of(const std::vector<T>& items) {
  using Box = std::array<T, 1>;
  static_assert(sizeof(Box) == sizeof(T));
  const auto boxes = std::make_shared<std::vector<Box>>();
  for (const T& item : items) {
    boxes->push_back({item});
  }
  return {.type = &element_type_of<T>,
          .data = reinterpret_cast<const std::byte*>(boxes->data()),
          .size = boxes->size(),
          .owner = boxes};
}

}  // namespace detail::filters

namespace filters {

/// Passes its items on. Among other filters it costs nothing.
template <FilterItem T>
FilterGraph<T, T> identity_filter() {
  return FilterGraph<T, T>(
      detail::filters::describe_delay({.type = &detail::filters::element_type_of<T>}));
}

/// Gives the items of `first`, and then passes its input on. It counts as stateless.
template <std::copy_constructible T>
FilterGraph<T, T> delay_filter(const std::vector<T>& first) {
  return FilterGraph<T, T>(describe_delay(detail::filters::raw_copy_of(first)));
}

}  // namespace filters
}  // namespace tagflow
