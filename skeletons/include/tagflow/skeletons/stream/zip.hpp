#pragma once

// A zip joins the items of equal age. It ends with its shortest input, and then stops any source
// that nothing else reads. A stream cannot be zipped with a renumbering of itself.

#include <tagflow/graph/error.hpp>
#include <tagflow/skeletons/stream/stream.hpp>

#include <concepts>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

namespace tagflow {
namespace detail {

struct MakeTuple {
  template <class... Items>
    requires(std::constructible_from<std::remove_cvref_t<Items>, Items> && ...) &&
            (!std::same_as<Items, Firing&> && ...)
  std::tuple<std::remove_cvref_t<Items>...> operator()(Items&&... items) const {
    return {std::forward<Items>(items)...};
  }
};

template <Mode mode, class Join, class First, class... Others>
auto add_zip(Graph& graph, Join join, Wire<First> first, Wire<Others>... others) {
  using Function = FunctionOf<mode, Join>;
  if constexpr (!(ItemType<First> && ... && ItemType<Others>)) {
    return after_mistake;
  } else if constexpr (!check_takes<Function, First, Others...>()) {
    return after_mistake;
  } else if constexpr (!GivesValue<Function, First, Others...>) {
    static_assert(GivesValue<Function, First, Others...>,
                  "tagflow: zip_with's function must return a value");
    return after_mistake;
  } else {
    using Out = ResultOf<Function, First, Others...>;
    Node node = node_applying<mode, Out>(
        std::move(join), "zip", std::index_sequence_for<First, Others...>(), first, others...);
    const NodeId head = head_of(graph, first.producer);
    if (!mode.concurrent && ((head_of(graph, others.producer) != head) || ...)) {
      node.numbering = Numbering::zipped;
    }
    node.light = !mode.concurrent && std::same_as<Bare<Function>, MakeTuple>;
    return add_node<Out>(graph, std::move(node));
  }
}

}  // namespace detail

/// The Stream of `join(a, b, ...)` for the items of each age. Like a stage, `join` is serial unless
/// it is inside a farm or another concurrent body. If an item is absent, so is the result, unless
/// that parameter is a `std::optional`. Throws Error on streams of different builders.
template <OneFunction Join, StreamHandle First, StreamHandle... Others>
auto zip_with(Join join, First&& first, Others&&... others) {
  using Access = detail::StreamAccess;
  constexpr detail::Mode mode = detail::stream_mode<First>;
  const std::shared_ptr<detail::Graph> graph = Access::graph(first);
  if (((Access::graph(others) != graph) || ...)) {
    throw Error("streams of different graphs cannot be zipped");
  }
  const auto output = detail::add_zip<mode>(*graph, detail::as_skeleton(std::move(join)),
                                            Access::wire(std::forward<First>(first)),
                                            Access::wire(std::forward<Others>(others))...);
  return detail::stream_from<mode>(graph, output);
}

/// The Stream of a `std::tuple` of the items of each age. Those of a named handle are copied.
template <StreamHandle... Streams>
  requires(sizeof...(Streams) > 1)
auto zip(Streams&&... streams) {
  return zip_with(detail::MakeTuple(), std::forward<Streams>(streams)...);
}

}  // namespace tagflow
