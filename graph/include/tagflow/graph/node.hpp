#pragma once

#include <tagflow/graph/kernel.hpp>
#include <tagflow/graph/tag.hpp>
#include <tagflow/graph/timing.hpp>

#include <chrono>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace tagflow::detail {

class Requirement;
struct ArrayShape;
struct SweepShape;
struct ValueType;

using NodeId = std::uint32_t;

inline constexpr NodeId no_node = std::numeric_limits<NodeId>::max();

enum class NodeKind : std::uint8_t {
  /// A pure function of inputs with equal tags.
  apply,
  /// Holds state and fires in age order. With no input it is a source; with no output, a sink.
  serial,
  /// Opens a context, with one token for each part of its input.
  scatter,
  /// Closes the context that its input lies in.
  gather,
  /// The switch: sends its input to output 0 if its kernel gives true, and else to output 1.
  choice,

  // The rest only steer tokens, and have no kernel.

  /// Passes on the token of whichever side a choice took.
  merge,
  /// Sends its input back to the choice that it lies under, with the next index: a loop.
  retag,
  /// Stands for the choice that it lies under, from there to its merge, in a deeper context.
  recursion,

  // These two form systems, within which they may feed each other in any way.

  /// Write-once storage for each age. It has no kernel.
  array,
  /// Has an instance for each age and index, which fetches from arrays and stores to them.
  sweep,
};

/// Checkpoints store these words, and like plans and dumps, the names and order of the nodes.
std::string_view to_string(NodeKind kind);

/// How the ages of a serial node's outputs follow from those of its inputs. All but the first start
/// a new stream.
enum class Numbering : std::uint8_t {
  kept,
  /// The inputs come from several streams, and the shortest decides the length.
  zipped,
  /// Each input gives any number of items.
  expanded,
  /// The inputs are taken as they arrive.
  by_arrival,
};

/// Which gaps an input's kernel wants to see. Any other is passed on without a call.
enum class Accepts : std::uint8_t { values, absence, absence_and_bypass, failure };

/// One input of one node.
struct Port {
  NodeId node = 0;
  std::uint32_t input = 0;

  bool operator==(const Port&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(node, input);
  }
};

/// One output of one node.
struct Outlet {
  NodeId node = no_node;
  std::uint32_t output = 0;

  bool operator==(const Outlet&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(node, output);
  }
};

struct Input {
  const ValueType* type = nullptr;
  Outlet producer{};
  /// Whether the kernel may move from the value, which nothing else may then read.
  bool moves = false;
  Accepts accepts = Accepts::values;
  /// For a serial node: it gets the token of the age before, and an absent one at age 0.
  bool lags = false;
};

/// How the parts are got out of what a scatter's kernel gives.
struct PartsType {
  std::size_t (*count)(const Value& parts) = nullptr;
  void (*take)(Value& parts, std::size_t index, Values& taken) = nullptr;
  /// That of all the parts together; may be null.
  const ValueType* whole = nullptr;
};

/// A rank, or the name of a host.
using Place = std::variant<Rank, std::string>;

struct Node {
  std::string name;
  NodeKind kind = NodeKind::apply;
  std::vector<Input> inputs{};
  std::vector<const ValueType*> outputs{};
  std::unique_ptr<Kernel> kernel{};
  std::optional<Place> pin{};

  /// A rank fires only one of its instructions at a time, in any order.
  bool exclusive = false;
  /// What its kernel throws becomes a failed token, which a later node accepts.
  bool guarded = false;

  /// Null if any rank can fire it.
  std::shared_ptr<Requirement> requirement{};
  /// The ranks that have failed to meet that, with their reasons.
  std::map<Rank, std::string> unfit{};
  /// It waits for a device, on which its inputs and results may lie.
  bool offloads = false;
  /// If it offloads: some of its instructions may do their work on the worker instead.
  bool may_compute = false;
  /// For a concurrent node: it is given one rank, as a serial node is.
  bool stationary = false;
  /// Earlier nodes that share its rank, as far as pins and fitness allow.
  std::vector<NodeId> companions{};

  // For a serial node.
  Numbering numbering = Numbering::kept;
  /// It does too little to be worth a rank of its own, and stays with its producer.
  bool light = false;
  /// One input may expand without end, so a cancellation stops it like a source.
  bool lazy = false;
  /// If it expands: it is fired with several of the inputs that wait, and then once with none, to
  /// give one item for them all. It gives its first item before any input.
  bool pools = false;
  /// For a source or a sink: the host program pushes its items, or pulls them.
  bool hosted = false;

  /// For a source.
  std::optional<Live> live{};
  /// For a source, or the nodes of a system. What follows from it is in the same group.
  std::optional<Group> group{};

  /// For a choice, which then is a race: it may send its input down both sides. Its merge passes on
  /// the token of side 0 if that comes within this time, and else that of side 1.
  std::optional<std::chrono::nanoseconds> budget{};

  /// For a scatter.
  PartsType parts{};

  /// For a gather: it takes the parts one by one in index order, not all at once.
  bool folds = false;

  /// For an array or a sweep: the first node of its system. A system's nodes follow one another,
  /// the arrays first.
  NodeId system = no_node;
  std::shared_ptr<const ArrayShape> array{};
  std::shared_ptr<const SweepShape> sweep{};
};

// These are out of line, so that no user's program has to compile them.
Node make_node(std::string_view name, NodeKind kind, std::unique_ptr<Kernel> kernel);
void set_inputs(Node& node, std::initializer_list<Input> inputs);

inline bool is_in_system(const Node& node) {
  return node.system != no_node;
}

inline bool is_source(const Node& node) {
  return node.kind == NodeKind::serial && node.inputs.empty();
}

inline bool is_sink(const Node& node) {
  return node.kind == NodeKind::serial && node.outputs.empty();
}

/// Whether it takes the failed tokens of guarded nodes.
inline bool recovers(const Node& node) {
  return !node.inputs.empty() && node.inputs.back().accepts == Accepts::failure;
}

/// Whether it starts a stream.
inline bool is_head(const Node& node) {
  return is_source(node) || node.numbering != Numbering::kept;
}

/// Whether it may give items without end, and may wait for each.
inline bool is_open_ended(const Node& node) {
  return is_source(node) || node.lazy;
}

/// Whether the ages of its inputs end with it.
inline bool is_reader(const Node& node) {
  return is_sink(node) || node.numbering != Numbering::kept;
}

}  // namespace tagflow::detail
