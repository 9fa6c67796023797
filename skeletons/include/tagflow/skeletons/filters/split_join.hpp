#pragma once

#include <tagflow/skeletons/filters/filter_graph.hpp>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

namespace tagflow {
namespace filters {

/// A splitter that gives every item to every branch.
struct Duplicate {};

/// A splitter or a joiner that goes round the branches, and moves as many items at each as its
/// weight. It moves each item as soon as it can, without waiting for a whole round.
struct RoundRobin {
  /// One for each branch, or one for all.
  std::vector<std::int64_t> weights{1};
};

inline Duplicate duplicate() {
  return {};
}

/// With no weight, it moves one item at each branch.
template <std::integral... Numbers>
RoundRobin round_robin(Numbers... weights) {
  return sizeof...(Numbers) == 0 ? RoundRobin()
                                 : RoundRobin{{static_cast<std::int64_t>(weights)...}};
}

template <std::ranges::input_range Numbers>
  requires std::integral<std::ranges::range_value_t<Numbers>>
RoundRobin round_robin(const Numbers& weights) {
  return {{std::ranges::begin(weights), std::ranges::end(weights)}};
}

template <class T>
concept Splitter = std::same_as<T, Duplicate> || std::same_as<T, RoundRobin>;

}  // namespace filters

namespace detail::filters {

template <class Item, Splitter Split>
std::optional<Weights> weights_of(const Split& split) {
  if constexpr (std::same_as<Split, RoundRobin>) {
    return split.weights;
  } else {
    static_assert(std::copy_constructible<Item>,
                  "tagflow: items that cannot be copied cannot be duplicated");
    return std::nullopt;
  }
}

}  // namespace detail::filters

namespace filters {

/// Deals its input to the `branches` by `split`, and merges their outputs by `join`. Throws Error
/// unless there are branches, and their weights are positive.
template <Splitter Split, class In, class Out>
FilterGraph<In, Out> split_join(const std::string& name, const Split& split,
                                const std::vector<FilterGraph<In, Out>>& branches,
                                const RoundRobin& join) {
  std::vector<detail::filters::Description> descriptions;
  descriptions.reserve(branches.size());
  for (const FilterGraph<In, Out>& branch : branches) {
    descriptions.push_back(branch.description());
  }
  return FilterGraph<In, Out>(describe_split_join(name, detail::filters::weights_of<In>(split),
                                                  descriptions, join.weights));
}

/// The same, for branches that are listed in braces.
template <Splitter Split, class In, class Out>
FilterGraph<In, Out> split_join(const std::string& name, const Split& split,
                                std::initializer_list<FilterGraph<In, Out>> branches,
                                const RoundRobin& join) {
  return split_join(name, split, std::vector(branches), join);
}

}  // namespace filters
}  // namespace tagflow
