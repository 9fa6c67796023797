#include "dataflow/node_plan.hpp"

#include <tagflow/graph/shapes.hpp>

namespace tagflow::detail {
namespace {

Action action_of(const Node& node) {
  if (is_head(node)) {
    return Action::start_stream;
  }
  switch (node.kind) {
    case NodeKind::apply:
      return Action::apply;
    case NodeKind::serial:
      return is_sink(node) ? Action::consume : Action::apply_in_order;
    case NodeKind::choice:
      return node.budget ? Action::race : Action::choose;
    case NodeKind::scatter:
      return Action::scatter;
    case NodeKind::gather:
      return node.folds ? Action::fold : Action::gather;
    case NodeKind::array:
    case NodeKind::sweep:
      return Action::sweep;
    default:
      return Action::steer;
  }
}

}  // namespace

NodePlan plan_node(const Node& node, const NodeLinks& links) {
  return {
      .kernel = node.kernel.get(),
      .action = action_of(node),
      .may_block = is_open_ended(node) || is_sink(node) || (node.sweep && takes_turns(*node.sweep)),
      .is_hosted = node.hosted,
      .inputs = static_cast<std::uint32_t>(node.inputs.size()),
      .outputs = static_cast<std::uint32_t>(node.outputs.size()),
      .stream = links.input_stream,
      .partner = links.partner};
}

}  // namespace tagflow::detail
