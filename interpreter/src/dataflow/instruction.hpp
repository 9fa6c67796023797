#pragma once

#include <tagflow/graph/graph.hpp>
#include <tagflow/graph/value.hpp>

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>

#include "dataflow/batch.hpp"
#include "trace/format.hpp"

namespace tagflow::detail {

/// A serial node opens, fires once for each age, and finishes. Other nodes only fire. The
/// last two are for checkpoints, and for verifying another rank's instruction.
enum class Step : std::uint8_t { open, fire, finish, save, recheck };

enum class Urgency : std::uint8_t {
  /// The call of a live source.
  at_once,
  /// The next call of a stream's head, while another rank is short of work or an input waits.
  first,
  by_age,
  /// Its next call otherwise: an item is best made just before a worker can use it.
  last,
};

/// A node and a batch of tags whose inputs have all arrived.
struct Instruction {
  NodeId node = 0;
  Step step = Step::fire;
  Urgency urgency = Urgency::by_age;
  /// Its place in a plan's order; zero without a plan, or until that has been looked up.
  std::uint16_t turn = 0;
  std::size_t items = 1;
  /// That of the first item.
  Position position{};
  /// All the inputs of one item, then those of the next. A head or a gather fetches its own.
  Values inputs{};
  /// In a traced run, when it became fireable; zero until then.
  TraceTime fireable_at = 0;
};

/// Removes all but the first `kept` items, and returns an instruction for them.
inline Instruction split_off(Instruction& instruction, std::size_t kept) {
  const std::size_t inputs_an_item = instruction.inputs.size() / instruction.items;
  return {.node = instruction.node,
          .items = std::exchange(instruction.items, kept) - kept,
          .position = after(instruction.position, kept),
          .inputs = split_off(instruction.inputs, kept * inputs_an_item),
          .fireable_at = instruction.fireable_at};
}

/// How many of the items call the kernel of `node`. There is no work in passing a gap on.
inline std::size_t count_calls(const Node& node, const Instruction& instruction) {
  std::size_t calls = 0;
  for (std::size_t first = 0; first < instruction.inputs.size(); first += node.inputs.size()) {
    bool is_called = true;
    for (std::size_t input = 0; input < node.inputs.size(); ++input) {
      is_called = is_called && (instruction.inputs[first + input].has_value() ||
                                node.inputs[input].accepts != Accepts::values);
    }
    calls += is_called ? 1 : 0;
  }
  return calls;
}

/// Earliest deadline first, then the oldest age, then by any plan, then the deepest context, then
/// the lowest index, then the node furthest downstream: whatever finishes work that has begun, and
/// so frees its memory.
inline bool precedes(const Instruction& left, const Instruction& right) {
  const Position& here = left.position;
  const Position& there = right.position;
  return std::tie(left.urgency, here.due, here.age, left.turn, there.depth, here.index,
                  right.node) < std::tie(right.urgency, there.due, there.age, right.turn,
                                         here.depth, there.index, left.node);
}

}  // namespace tagflow::detail
