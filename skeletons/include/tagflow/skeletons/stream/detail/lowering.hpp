#pragma once

// How a skeleton becomes nodes. Types flow along wires from the source down, which is how a generic
// lambda learns its argument.

#include <tagflow/graph/graph.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace tagflow::detail {

/// What the skeletons around a part allow it.
struct Mode {
  /// Its steps fire many at once, and so can hold no state.
  bool concurrent = false;
  /// It need not give one result for each item.
  bool may_drop = true;
  /// Its results may form a new stream.
  bool may_renumber = true;
};

inline constexpr Mode whole_program{};

/// For a body that gives one result for each item, as that of an scm.
inline constexpr Mode concurrent_body{.concurrent = true, .may_drop = false, .may_renumber = false};

constexpr Mode concurrently(Mode mode) {
  return {.concurrent = true, .may_drop = mode.may_drop, .may_renumber = mode.may_renumber};
}

constexpr Mode keeping_ages(Mode mode) {
  return {.concurrent = mode.concurrent, .may_drop = mode.may_drop, .may_renumber = false};
}

constexpr Mode one_for_one(Mode mode) {
  return {.concurrent = mode.concurrent, .may_drop = false, .may_renumber = false};
}

template <class T>
using Bare = std::remove_const_t<T>;

/// An output that gives values of type T. If T is const, other nodes may read them too.
template <class T>
struct Wire {
  using Item = T;
  Outlet producer{};
};

// What a wire carries where it carries no items.
struct BeforeSource {};
struct AfterSink {};
/// Follows a failed static_assert, and keeps the steps behind it from adding errors of their own.
struct AfterMistake {};

inline constexpr Wire<AfterMistake> after_mistake;

template <class T>
concept ItemType = !std::same_as<Bare<T>, BeforeSource> && !std::same_as<Bare<T>, AfterSink> &&
                   !std::same_as<Bare<T>, AfterMistake>;

/// Every skeleton derives from this, and has a member
///
///     template <Mode mode, class In>
///     Wire<Out> add_to(Graph& graph, Wire<In> input) &&;
///
/// that adds its nodes to `graph`. It is called through `lower`.
struct SkeletonBase {
  /// If not, `In` is always the type of an item.
  static constexpr bool may_begin = false;
};

template <Mode mode, class Part, class In>
auto lower(Part part, Graph& graph, Wire<In> input) {
  constexpr bool is_first = std::same_as<In, BeforeSource>;
  if constexpr (ItemType<In> || (is_first && Part::may_begin)) {
    return std::move(part).template add_to<mode>(graph, input);
  } else {
    static_assert(!is_first, "tagflow: a program must begin with a source");
    static_assert(!std::same_as<In, AfterSink>, "tagflow: nothing can follow a sink");
    return after_mistake;
  }
}

/// The type of the items that `Part` gives.
template <Mode mode, class Part, class In>
using OutputOf =
    typename decltype(lower<mode>(std::declval<Part>(), std::declval<Graph&>(), Wire<In>()))::Item;

}  // namespace tagflow::detail
