#pragma once

#include <tagflow/graph/graph.hpp>
#include <tagflow/graph/value.hpp>

#include <cstdint>
#include <tuple>

#include "dataflow/position.hpp"

namespace tagflow::detail {

/// A serial node opens, fires once for each age, and finishes. Other nodes only fire.
enum class Step : std::uint8_t { open, fire, finish };

enum class Urgency : std::uint8_t {
  /// The next call of a stream's head, while another rank is short of work or an input waits.
  first,
  by_age,
  /// Its next call otherwise: an item is best made just before a worker can use it.
  last,
};

/// A node and a tag whose inputs have all arrived.
struct Instruction {
  NodeId node = 0;
  Step step = Step::fire;
  Urgency urgency = Urgency::by_age;
  Position position{};
  /// The input of a concurrent node that has just one. Others stay where they were matched.
  Value input{};
};

/// Oldest age first, then the deepest context, then the lowest index, then the node furthest
/// downstream: whatever finishes work that has begun, and so frees its memory.
inline bool precedes(const Instruction& left, const Instruction& right) {
  const Position& here = left.position;
  const Position& there = right.position;
  return std::tie(left.urgency, here.age, there.depth, here.index, right.node) <
         std::tie(right.urgency, there.age, here.depth, there.index, left.node);
}

}  // namespace tagflow::detail
