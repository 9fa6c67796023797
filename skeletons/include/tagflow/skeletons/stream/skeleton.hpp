#pragma once

#include <tagflow/graph/graph.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace tagflow {
namespace detail {

/// Whether a skeleton's steps fire in age order, or many at once inside a farm or an scm.
enum class Mode : std::uint8_t { serial, concurrent };

/// The output of a node that gives values of type T. Types flow along wires from the source down,
/// which is how a generic lambda learns its argument.
template <class T>
struct Wire {
  using Item = T;
  NodeId producer = 0;
};

// What a wire carries where it carries no items.
struct BeforeSource {};
struct AfterSink {};
/// Follows a failed static_assert, and keeps the steps behind it from adding errors of their own.
struct AfterMistake {};

template <class T>
concept ItemType =
    !std::same_as<T, BeforeSource> && !std::same_as<T, AfterSink> && !std::same_as<T, AfterMistake>;

/// Every skeleton derives from this, and has a member
///
///     template <Mode mode, class In>
///     Wire<Out> lower(Graph& graph, Wire<In> input) &&;
///
/// that adds its nodes to `graph`.
struct SkeletonBase {};

}  // namespace detail

/// A description of part of a program. It is a value: it does nothing until it is run, and can be
/// stored, nested, and copied if its functions can.
template <class T>
concept Skeleton = std::derived_from<std::remove_cvref_t<T>, detail::SkeletonBase>;

namespace detail {

template <Skeleton Whole>
Graph build_graph(Whole program) {
  Graph graph;
  const auto end = std::move(program).template lower<Mode::serial>(graph, Wire<BeforeSource>{});
  static_assert(!ItemType<typename decltype(end)::Item>, "tagflow: a program must end with a sink");
  return graph;
}

}  // namespace detail
}  // namespace tagflow
