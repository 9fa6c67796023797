#pragma once

#include <tagflow/skeletons/stream/detail/choices.hpp>
#include <tagflow/skeletons/stream/step.hpp>

#include <concepts>
#include <utility>

namespace tagflow {
namespace detail {

template <SingleStep Condition, Skeleton Then, Skeleton Otherwise>
class BranchSkeleton : public SkeletonBase {
 public:
  BranchSkeleton(Condition condition, Then then, Otherwise otherwise)
      : condition_(std::move(condition)),
        then_(std::move(then)),
        otherwise_(std::move(otherwise)) {}

  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    if constexpr (!check<keeping_ages(mode), In>()) {
      return after_mistake;
    } else if constexpr (mode.concurrent) {
      const auto [yes, no] = add_choice(graph, std::move(condition_), "condition", input);
      const auto first = lower<keeping_ages(mode)>(std::move(then_), graph, yes);
      return add_merge(graph, first, lower<keeping_ages(mode)>(std::move(otherwise_), graph, no));
    } else {
      return add_serial_branch<keeping_ages(mode)>(graph, input);
    }
  }

 private:
  template <Mode mode, class In>
  static constexpr bool check() {
    using First = Bare<OutputOf<mode, Then, In>>;
    using Second = Bare<OutputOf<mode, Otherwise, In>>;
    if constexpr (std::same_as<First, AfterMistake> || std::same_as<Second, AfterMistake>) {
      return false;
    } else {
      static_assert(std::same_as<First, Second>,
                    "tagflow: both sides of a branch must give the same type, or both be sinks");
      return std::same_as<First, Second> && check_condition<mode, Condition, In>();
    }
  }

  /// A serial node waits for every age, so the side that is not taken gets a bypassed token. The
  /// verdict goes straight to the node that rejoins the sides, unless they end in sinks.
  template <Mode mode, class In>
  auto add_serial_branch(Graph& graph, Wire<In> input) {
    constexpr bool rejoins = ItemType<OutputOf<mode, Then, In>>;
    const auto convention = [](auto& condition, Inputs inputs, Outputs& outputs, Firing& firing) {
      Value& item = inputs.front();
      const bool is_present = item.has_value();
      const bool verdict = is_present && holds_for<In>(condition, item, firing);
      outputs.emplace_back(Gap::bypassed);
      outputs.emplace_back(Gap::bypassed);
      if (is_present) {
        outputs[outputs.size() - (verdict ? 2 : 1)] = std::move(item);
      }
      if constexpr (rejoins) {
        outputs.push_back(is_present ? Value::of(verdict) : Value(Gap::absent));
      }
    };
    Node node = node_calling<mode>(std::move(condition_), "condition", convention);
    node.inputs = {input_from(input, Accepts::absence)};
    node.outputs = {&value_type_of<Bare<In>>, &value_type_of<Bare<In>>, &value_type_of<bool>};
    node.outputs.resize(rejoins ? 3 : 2);
    node.light = true;
    const NodeId fork = graph.add(std::move(node));
    const auto yes = lower<mode>(std::move(then_), graph, Wire<In>{{fork, 0}});
    const auto no = lower<mode>(std::move(otherwise_), graph, Wire<In>{{fork, 1}});
    if constexpr (rejoins) {
      return add_rejoin(graph, Wire<bool>{{fork, 2}}, yes, no);
    } else {
      return no;
    }
  }

  template <class Yes, class No>
  static auto add_rejoin(Graph& graph, Wire<bool> verdict, Wire<Yes> yes, Wire<No> no) {
    const auto pick = [](Inputs inputs, Outputs& outputs, Firing& /*firing*/) {
      outputs.push_back(std::move(inputs[inputs[0].read<bool>() ? 1 : 2]));
    };
    Node node = plain_node("rejoin", NodeKind::serial, pick);
    node.inputs = {input_from(verdict), input_from(yes, Accepts::absence_and_bypass),
                   input_from(no, Accepts::absence_and_bypass)};
    node.light = true;
    return add_node<Merged<Yes, No>>(graph, std::move(node));
  }

  Condition condition_;
  Then then_;
  Otherwise otherwise_;
};

}  // namespace detail

/// Gives each item to the skeleton `then` if `condition(const T& item)` holds, and else to
/// `otherwise`. The results keep the stream's order. In a pipeline all three are serial, and the
/// two sides may both be sinks.
template <OneFunction Condition, class Then, class Otherwise>
Skeleton auto branch(Condition condition, Then then, Otherwise otherwise) {
  return detail::BranchSkeleton(detail::as_skeleton(std::move(condition)),
                                detail::as_skeleton(std::move(then)),
                                detail::as_skeleton(std::move(otherwise)));
}

}  // namespace tagflow
