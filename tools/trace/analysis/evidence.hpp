#pragma once

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <string>

#include "trace/analysis/load.hpp"
#include "trace/analysis/path.hpp"

namespace tagflow::trace {

/// The cores that the ranks of one host have between them.
struct HostCores {
  std::size_t ranks = 0;
  int workers = 0;
  std::set<int> usable{};
  int online = 0;
};

/// What the rules that find a bottleneck go by.
struct Evidence {
  const TracedRun& run;
  const Load& load;
  const Path& path;
  /// The share of their time for which the workers were busy, and how many they are.
  double use = 0;
  int workers = 0;
  /// The times of all nodes together.
  NodeLoad all{};
  /// By name.
  std::map<std::string, HostCores> hosts{};
};

inline Evidence gather_evidence(const TracedRun& run, const Load& load, const Path& path) {
  Evidence evidence{run, load, path, use_of_workers(load, run)};
  for (const NodeLoad& node : load.nodes) {
    evidence.all.kernel += node.kernel;
    evidence.all.dispatch += node.dispatch;
    evidence.all.preempted += node.preempted;
  }
  for (const detail::RankRecord& rank : run.setup.ranks) {
    HostCores& host = evidence.hosts[rank.host];
    ++host.ranks;
    host.workers += rank.workers;
    host.usable.insert(rank.cores.begin(), rank.cores.end());
    host.online = rank.host_cores;
    evidence.workers += rank.workers;
  }
  return evidence;
}

/// The time for which a serial node kept the next item out. Zero for any other node.
inline Time serial_time(const Evidence& evidence, NodeId node) {
  const NodeRecord& record = evidence.run.setup.nodes[node];
  const NodeLoad& load = evidence.load.nodes[node];
  // A live source takes its time on purpose.
  const bool may_be_slow = fires_in_order(record) && !is_live_source(record);
  return may_be_slow ? load.kernel + load.waited - load.opening : 0;
}

template <class Measure>
NodeId node_with_most(const TracedRun& run, Measure measure) {
  const auto nodes = std::views::iota(NodeId{0}, static_cast<NodeId>(run.setup.nodes.size()));
  return std::ranges::max(nodes, {}, measure);
}

}  // namespace tagflow::trace
