#pragma once

#include <tagflow/skeletons/stream/detail/choices.hpp>
#include <tagflow/skeletons/stream/step.hpp>

#include <concepts>
#include <cstddef>
#include <utility>

namespace tagflow {
namespace detail {

/// A loop is a context with one part, the item itself, whose index counts the rounds.
inline constexpr PartsType whole_item{
    .count = [](const Value& /*item*/) { return std::size_t{1}; },
    .take = [](Value& item, std::size_t /*index*/,
               Values& taken) { taken.push_back(std::move(item)); }};

template <SingleStep Condition, Skeleton Body>
class LoopSkeleton : public SkeletonBase {
 public:
  LoopSkeleton(Condition condition, Body body)
      : condition_(std::move(condition)), body_(std::move(body)) {}

  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    const auto items = owned(graph, input);
    if constexpr (check<typename decltype(items)::Item>()) {
      return add_loop(graph, items);
    } else {
      return after_mistake;
    }
  }

 private:
  template <class Item>
  static constexpr bool check() {
    if constexpr (!ItemType<Item>) {
      return false;
    } else if constexpr (!check_condition<concurrent_body, Condition, Item>()) {
      return false;
    } else {
      using Result = Bare<OutputOf<concurrent_body, Body, Item>>;
      static_assert(!ItemType<Result> || std::same_as<Result, Item>,
                    "tagflow: loop_while's body must return the type that it takes");
      return std::same_as<Result, Item>;
    }
  }

  template <class Item>
  Wire<Item> add_loop(Graph& graph, Wire<Item> input) {
    Node entry = passing_node("loop", NodeKind::scatter);
    entry.parts = whole_item;
    const auto entered = add_node<Item>(graph, std::move(entry), input);
    const auto [again, done] = add_choice(graph, std::move(condition_), "condition", entered);
    const auto next = owned(graph, lower<concurrent_body>(std::move(body_), graph, again));
    const auto later = add_node<Item>(graph, {.name = "next round", .kind = NodeKind::retag}, next);
    return add_node<Item>(graph, passing_node("loop end", NodeKind::gather),
                          add_merge(graph, later, done));
  }

  Condition condition_;
  Body body_;
};

}  // namespace detail

/// For each item: `while (condition(item)) item = body(item);`. Many items loop at once, each for
/// as long as it needs. `body` is any concurrent skeleton, and its tags count the rounds.
template <OneFunction Condition, class Body>
Skeleton auto loop_while(Condition condition, Body body) {
  return detail::LoopSkeleton(detail::as_skeleton(std::move(condition)),
                              detail::as_skeleton(std::move(body)));
}

}  // namespace tagflow
