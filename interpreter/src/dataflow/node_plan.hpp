#pragma once

#include <tagflow/graph/structure.hpp>

#include <cstdint>

namespace tagflow::detail {

/// What it takes to fire a node.
enum class Action : std::uint8_t {
  start_stream,
  apply,
  apply_in_order,
  consume,
  choose,
  race,
  scatter,
  gather,
  fold,
  /// It is in a system of arrays, which fires it.
  sweep,
  /// It is never fired: the router plays it.
  steer,
};

/// What every instruction needs to know about its node, in half a cache line.
struct NodePlan {
  Kernel* kernel = nullptr;
  Action action = Action::steer;
  /// It reads or writes a stream's items, and so may block its thread.
  bool may_block = false;
  bool is_hosted = false;
  std::uint32_t inputs = 0;
  std::uint32_t outputs = 0;
  /// That of its first input.
  StreamId stream = 0;
  NodeId partner = no_node;
};

NodePlan plan_node(const Node& node, const NodeLinks& links);

inline bool is_serial(const NodePlan& plan) {
  return plan.action == Action::start_stream || plan.action == Action::apply_in_order ||
         plan.action == Action::consume;
}

inline bool starts_walk(const NodePlan& plan) {
  return plan.action == Action::choose || plan.action == Action::scatter ||
         plan.action == Action::gather;
}

}  // namespace tagflow::detail
