#pragma once

#include <tagflow/graph/structure.hpp>

#include <cstddef>
#include <map>
#include <set>
#include <vector>

namespace tagflow::detail {

/// Which nodes of a graph have snapshots, and which of those fit together.
///
/// Each node saves itself at an age of its own, no earlier than that of the nodes before it. When
/// the run is resumed, those give some items again, which it leaves out. A system counts as its
/// first node.
class Roster {
 public:
  /// Nodes that must be saved at matching ages, and so share a rank: those of a cycle, or those
  /// behind a head that would not number its items in the same way twice. Most nodes are alone.
  struct Party {
    std::vector<NodeId> members{};
    /// Those that choose the age. The others follow their streams' heads.
    std::vector<NodeId> leaders{};
    /// The saved nodes of other parties that feed it, with no other in between.
    std::set<NodeId> producers{};
  };

  struct Entry {
    std::size_t party = 0;
    /// As for a party.
    std::set<NodeId> producers{};
    /// They must be saved just before the first item that this head has not given.
    std::vector<NodeId> followers{};
  };

  /// Throws Error, naming the nodes, if the graph has state that cannot be saved.
  Roster(const Graph& graph, const Structure& structure);

  const std::vector<Party>& parties() const noexcept { return parties_; }
  const std::map<NodeId, Entry>& entries() const noexcept { return entries_; }
  bool has(NodeId node) const { return entries_.contains(node); }

 private:
  void add_producers(const Graph& graph, NodeId node);
  void add_followers(const Graph& graph, const Structure& structure);
  void join_cycles(const Graph& graph, const Structure& structure);
  void join(NodeId one, NodeId other);
  void form_parties();

  std::map<NodeId, Entry> entries_;
  std::vector<Party> parties_;
};

/// The node whose snapshot has the state of `node`.
inline NodeId keeper_of(const Graph& graph, NodeId node) {
  return is_in_system(graph[node]) ? graph[node].system : node;
}

/// Pins each party of several nodes to one rank. Throws Error if the program's pins forbid that,
/// or keep a system's state from rank 0.
void gather_parties(const Roster& roster, Graph& graph);

}  // namespace tagflow::detail
