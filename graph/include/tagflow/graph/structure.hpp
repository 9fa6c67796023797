#pragma once

#include <tagflow/graph/graph.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace tagflow::detail {

using StreamId = std::uint32_t;
using GroupId = std::uint32_t;
inline constexpr GroupId no_group = std::numeric_limits<GroupId>::max();

/// How one node of a valid graph relates to the others.
struct NodeLinks {
  /// By output.
  std::vector<std::vector<Port>> consumers;

  /// The stream of its first input, and that of its outputs. A source has only its own.
  StreamId input_stream = 0;
  StreamId output_stream = 0;

  /// The innermost scatter, or side of a choice, that its first input lies under.
  std::optional<Outlet> scope;
  /// A scatter's gather, a choice's merge, and the reverse. For a retag or a recursion, its choice.
  NodeId partner = no_node;
  /// For a merge, the recursion that its tokens may return to.
  NodeId caller = no_node;
  /// The first node that its tokens may lead to: itself, unless it lies in a loop or a recursion.
  NodeId first_reached = 0;

  /// For each input of a serial node, how many serial nodes feed it with no other in between.
  std::vector<std::size_t> previous_serials;
  /// For a serial node, the reverse: where its end token goes.
  std::vector<Port> next_serials;
  /// A state that is carried from age to age follows from it, so no deadline may skip it.
  bool is_spared = false;
};

/// What the ages of a live stream are held to.
struct Timeliness {
  std::chrono::nanoseconds deadline{};
  Strictness strictness = Strictness::soft;
};

struct StreamLinks {
  NodeId head = 0;
  /// The inputs at which its ages end: those of sinks, and of the heads of other streams.
  std::vector<Port> readers{};
  /// The most times that its items have been numbered anew since a source.
  std::size_t renumberings = 0;
  /// Set if the stream is live: its source is, or a stream that its head reads.
  std::optional<Timeliness> timeliness{};
  GroupId group = no_group;
};

/// Arrays, and the sweeps that use them. To the rest of the graph it is one serial node, and all
/// its outer ages are those of one stream.
struct SystemLinks {
  NodeId first = 0;
  NodeId end = 0;
  StreamId stream = 0;
  /// The sweeps that take a stream's items, and that give items.
  NodeId inlet = no_node;
  NodeId outlet = no_node;
};

struct Structure {
  std::vector<NodeLinks> nodes;
  /// Each after those that its head reads.
  std::vector<StreamLinks> streams;
  /// Every node after all its producers, but for lagging ones and those in its own system.
  std::vector<NodeId> order;
  std::vector<SystemLinks> systems{};
  std::vector<Group> groups{};
};

/// The system that begins with the node `first`.
const SystemLinks& system_at(const Structure& structure, NodeId first);

/// Works out a graph's structure. Throws Error, naming a node, unless every token that the graph
/// makes is sure to reach a sink, given a wide enough window.
Structure validate(const Graph& graph);

/// By NodeId: whether one or more edges lead there from `node`.
std::vector<bool> nodes_reached(const Structure& structure, NodeId node);

/// The sinks that the tokens of `node` may lead to, through any number of streams. A system may
/// have effects of its own, so its first node counts as one.
std::vector<NodeId> sinks_reached(const Graph& graph, const Structure& structure, NodeId node);

}  // namespace tagflow::detail
