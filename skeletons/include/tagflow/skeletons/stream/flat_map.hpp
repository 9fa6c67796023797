#pragma once

#include <tagflow/skeletons/stream/from.hpp>
#include <tagflow/skeletons/stream/step.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <tuple>
#include <utility>

namespace tagflow {
namespace detail {

/// The convention of a node that expands an item into a range, and gives an element at each call.
template <class In, class Range>
class Expander {
 public:
  template <class Function>
  void operator()(Function& expand, Inputs inputs, Outputs& outputs, Firing& firing) {
    if (!inputs.empty()) {
      expansion_ = std::make_unique<Expansion>();
      expansion_->item = std::move(inputs.front());
      expansion_->elements.emplace(
          call_function(expand, firing, expansion_->item.template take<In>()));
    }
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the first call has inputs.
    if (auto element = expansion_->elements.value()()) {
      append(outputs, std::move(*element));
    } else {
      expansion_.reset();
    }
  }

 private:
  /// It stays in one place, since the range may refer to the item.
  struct Expansion {
    Value item;
    std::optional<RangeReader<Range>> elements;
  };

  std::unique_ptr<Expansion> expansion_;
};

/// A range that is known to own its elements, and to end.
template <class Range>
concept Container =
    !std::ranges::view<Range> &&
    (requires { typename Range::allocator_type; } || requires { std::tuple_size<Range>::value; });

template <class Function, class In>
concept GivesRange = GivesValue<Function, In> && std::ranges::input_range<ResultOf<Function, In>>;

template <Mode mode, class Expand, class In>
auto add_expansion(Graph& graph, Expand expand, const char* default_name, Wire<In> input) {
  using Range = ResultOf<FunctionOf<mode, Expand>, In>;
  Node node = node_calling<mode>(std::move(expand), default_name, Expander<In, Range>());
  node.kind = NodeKind::serial;
  node.numbering = Numbering::expanded;
  node.light = mode.concurrent;
  node.lazy = !Container<Range>;
  return add_node<std::ranges::range_value_t<Range>>(graph, std::move(node), input);
}

template <SingleStep Expand>
class FlatMapSkeleton : public SkeletonBase {
 public:
  explicit FlatMapSkeleton(Expand expand) : expand_(std::move(expand)) {}

  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    using Function = FunctionOf<mode, Expand>;
    static_assert(
        mode.may_renumber,
        "tagflow: flat_map starts a new stream, so only a pipeline or a farm can hold it");
    if constexpr (!mode.may_renumber || !check_takes<Function, In>()) {
      return after_mistake;
    } else if constexpr (!GivesRange<Function, In>) {
      static_assert(GivesRange<Function, In>, "tagflow: flat_map's function must return a range");
      return after_mistake;
    } else if constexpr (mode.concurrent && Container<ResultOf<Function, In>>) {
      // The work is in making the containers, which can be done anywhere.
      const auto containers =
          lower<one_for_one(mode)>(named_by_default(std::move(expand_), "expand"), graph, input);
      return add_expansion<mode>(graph, as_skeleton(std::identity()), "flat_map", containers);
    } else {
      return add_expansion<mode>(graph, std::move(expand_), "flat_map", input);
    }
  }

 private:
  Expand expand_;
};

}  // namespace detail

/// Replaces each item by the elements of `expand(item)`, which may be any input range, even an
/// endless one. It is read one element at a time, as the window allows, and the item lives until
/// then. The elements form a new stream, with ages from 0.
///
/// In a farm, a function that returns a container runs concurrently. A lazy range is always made
/// and read in order, on one rank.
template <OneFunction Expand>
Skeleton auto flat_map(Expand expand) {
  return detail::FlatMapSkeleton<detail::SkeletonOf<Expand>>(
      detail::as_skeleton(std::move(expand)));
}

}  // namespace tagflow
