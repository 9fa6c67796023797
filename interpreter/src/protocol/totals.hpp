#pragma once

#include <tagflow/graph/node.hpp>
#include <tagflow/interpreter/report.hpp>

#include <cstdint>
#include <map>
#include <vector>

#include "trace/format.hpp"

namespace tagflow::detail {

struct InstructionCount {
  NodeId node = 0;
  Rank rank = 0;
  std::uint64_t count = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(node, rank, count);
  }
};

struct NodeTime {
  TraceTime kernel = 0;
  TraceTime dispatch = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(kernel, dispatch);
  }
};

/// The figures of a Report: one rank's, or those of all.
struct Totals {
  std::uint64_t ages = 0;
  bool cancelled = false;
  std::uint64_t recovered = 0;
  std::vector<InstructionCount> instructions{};
  /// By NodeId, if the `stats` option asks for them.
  std::vector<NodeTime> times{};
  // By node, for those that have something to tell.
  std::map<NodeId, LiveReport> live{};
  std::map<NodeId, DeadlineReport> races{};
  std::vector<GroupReport> groups{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(ages, cancelled, recovered, instructions, times, live, races, groups);
  }
};

/// Adds what one rank has counted. The reports of live streams and groups come by other ways.
void add_up(Totals& sum, const Totals& part);

}  // namespace tagflow::detail
