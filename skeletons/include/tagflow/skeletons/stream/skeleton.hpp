#pragma once

#include <tagflow/graph/graph.hpp>
#include <tagflow/skeletons/stream/detail/lowering.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace tagflow {

/// A description of part of a program. It is a value: it does nothing until it is run, and can be
/// stored, nested, and copied if its functions can.
template <class T>
concept Skeleton = std::derived_from<std::remove_cvref_t<T>, detail::SkeletonBase>;

namespace detail {

template <Skeleton Whole>
Graph build_graph(Whole program) {
  Graph graph;
  const auto end = lower<whole_program>(std::move(program), graph, Wire<BeforeSource>());
  static_assert(!ItemType<typename decltype(end)::Item>, "tagflow: a program must end with a sink");
  return graph;
}

}  // namespace detail
}  // namespace tagflow
