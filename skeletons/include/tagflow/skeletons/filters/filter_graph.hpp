#pragma once

#include <tagflow/skeletons/filters/detail/boundary.hpp>
#include <tagflow/skeletons/filters/detail/description.hpp>
#include <tagflow/skeletons/filters/items.hpp>
#include <tagflow/skeletons/stream/pipeline.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

namespace tagflow {
namespace filters {

/// What can pass between filters.
template <class T>
concept FilterItem =
    std::is_object_v<T> && std::same_as<T, std::remove_cv_t<T>> && std::move_constructible<T>;

/// One iteration of a graph's steady state, which leaves as many items between its filters as there
/// were before.
struct SteadyState {
  std::uint64_t pop = 0;
  std::uint64_t push = 0;

  bool operator==(const SteadyState&) const = default;
};

}  // namespace filters

namespace detail::filters {

std::optional<SteadyState> steady_state_of(const Network& network);
std::optional<std::uint64_t> count_outputs(const Network& network, std::uint64_t inputs);

}  // namespace detail::filters

namespace filters {

/// A filter, or a pipeline, split-join or feedback loop of filters. Its type tells nothing of its
/// shape, so loops and functions can build one. It never changes, and is cheap to copy.
///
/// As a skeleton it turns a stream of In into a new stream of Out. Given contiguous ranges of In,
/// such as `Items<In>`, it answers each with the `Items<Out>` that have become possible.
template <FilterItem In, FilterItem Out>
class FilterGraph : public detail::SkeletonBase {
 public:
  /// For the library's own use, like `description` and `add_to`.
  explicit FilterGraph(detail::filters::Description description)
      : description_(std::move(description)) {}

  // A move is a copy, so that a graph is never left empty.
  FilterGraph(const FilterGraph&) = default;
  FilterGraph& operator=(const FilterGraph&) = default;

  // These two give nothing if any rate is dynamic. They throw what starting the graph would.

  std::optional<SteadyState> steady_state() const { return steady_state_of(*description_); }

  /// How many items it gives for a stream of so many.
  std::optional<std::uint64_t> outputs_for(std::uint64_t inputs) const {
    return count_outputs(*description_, inputs);
  }

  const detail::filters::Description& description() const noexcept { return description_; }

  template <detail::Mode mode, class Given>
  auto add_to(detail::Graph& graph, detail::Wire<Given> input) && {
    constexpr bool are_chunks = detail::filters::ChunkOf<detail::Bare<Given>, In>;
    if constexpr (mode.concurrent) {
      static_assert(!mode.concurrent,
                    "tagflow: a filter graph spreads its work by itself, and cannot be inside a "
                    "farm, an scm or a loop");
      return detail::after_mistake;
    } else if constexpr (are_chunks && std::copy_constructible<Out>) {
      return add_for_chunks(graph, input);
    } else if constexpr (!std::convertible_to<Given, In>) {
      static_assert(std::convertible_to<Given, In>,
                    "tagflow: a filter graph takes its own type of item, or contiguous ranges of "
                    "those, and the step before it gives neither");
      return detail::after_mistake;
    } else if constexpr (!mode.may_renumber) {
      static_assert(mode.may_renumber,
                    "tagflow: a filter graph on single items starts a new stream, so only a "
                    "pipeline can hold it; give it Items");
      return detail::after_mistake;
    } else {
      return add_for_items(graph, input);
    }
  }

 private:
  template <class Given>
  auto add_for_chunks(detail::Graph& graph, detail::Wire<Given> input) const {
    const detail::filters::ChunkBoundary boundary{
        .input = detail::input_from(input),
        .output = &detail::value_type_of<Items<Out>>,
        .read = &detail::filters::read_chunk<In, detail::Bare<Given>>,
        .give = &detail::filters::give_chunk<Out>,
        .fails_at_once = std::same_as<Given, detail::filters::Order<In>>};
    return detail::Wire<Items<Out>>{add_filter_nodes(graph, *description_, boundary)};
  }

  template <class Given>
  detail::Wire<Out> add_for_items(detail::Graph& graph, detail::Wire<Given> input) const {
    const detail::filters::ItemBoundary boundary{.input = detail::input_from(input),
                                                 .output = &detail::value_type_of<Out>,
                                                 .take = &detail::filters::take_item<In, Given>,
                                                 .give = &detail::filters::give_item<Out>};
    return {add_filter_nodes(graph, *description_, boundary)};
  }

  detail::filters::Description description_;
};

template <class T>
concept AnyFilterGraph = detail::InstanceOf<T, FilterGraph>;

}  // namespace filters

namespace detail {

/// Filter graphs that are neighbours in any pipeline are compiled as one.
template <class In, class Between, class Taken, class Out>
struct Neighbours<filters::FilterGraph<In, Between>, filters::FilterGraph<Taken, Out>> {
  static filters::FilterGraph<In, Out> fuse(const filters::FilterGraph<In, Between>& first,
                                            const filters::FilterGraph<Taken, Out>& second) {
    static_assert(std::same_as<Between, Taken>,
                  "tagflow: a filter must take the type that the filter before it gives");
    return filters::FilterGraph<In, Out>(
        describe_pipeline(first.description(), second.description()));
  }
};

template <class Whole>
Whole fuse_all(const Whole& whole) {
  return whole;
}

template <class First, class Second, class... Others>
auto fuse_all(const First& first, const Second& second, const Others&... others) {
  return fuse_all(Neighbours<First, Second>::fuse(first, second), others...);
}

}  // namespace detail

/// A pipeline of nothing but filter graphs is a filter graph.
template <class... Graphs>
  requires detail::NotEmpty<Graphs...> && (filters::AnyFilterGraph<Graphs> && ...)
Skeleton auto pipeline(Graphs... graphs) {
  return detail::fuse_all(graphs...);
}

namespace filters {
using tagflow::pipeline;
}

}  // namespace tagflow
