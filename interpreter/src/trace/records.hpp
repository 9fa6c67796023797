#pragma once

#include <tagflow/graph/node.hpp>
#include <tagflow/graph/structure.hpp>
#include <tagflow/graph/tag.hpp>
#include <tagflow/graph/timing.hpp>
#include <tagflow/interpreter/report.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "trace/format.hpp"

// The parts of a trace that are stored as JSON. docs/trace-format.md describes each member.

namespace tagflow::detail {

inline constexpr Rank any_rank = -1;
inline constexpr TraceTime no_time_limit = -1;

struct InputRecord {
  Outlet producer{};
  Accepts accepts = Accepts::values;
  bool lags = false;
};

struct OutputRecord {
  std::string type{};
  bool sendable = true;
};

struct NodeRecord {
  std::string name{};
  NodeKind kind = NodeKind::apply;
  std::vector<InputRecord> inputs{};
  std::vector<OutputRecord> outputs{};
  Numbering numbering = Numbering::kept;
  bool exclusive = false;
  bool light = false;
  bool lazy = false;
  bool folds = false;
  /// Where it was placed, and whether a pin decided that. A plan's pins do not count.
  Rank rank = any_rank;
  bool pinned = false;
  /// For an array or a sweep, the first node of its system. A trace may lack this and what follows.
  std::int64_t system = -1;
  /// For a sweep.
  bool ordered = false;
  bool counts_ages = false;
  bool takes_items = false;
  bool gives_items = false;
  /// For the head of a live stream.
  TraceTime deadline = no_time_limit;
  Strictness strictness = Strictness::soft;
  /// For a choice that is a race.
  TraceTime budget = no_time_limit;
  /// Empty if it is in none.
  std::string group{};
};

struct RankRecord {
  std::string host{};
  /// The cores that it may use, and how many its host has.
  std::vector<int> cores{};
  int host_cores = 0;
  int workers = 1;
  /// The lanes of its workers, then those of its standby threads, and last one of its own.
  int lanes = 2;
};

struct RunRecord {
  std::string program{};
  TraceTime start = 0;
  /// How long rank 0's process had lived by then.
  double process_seconds = 0;
  /// Whether a launcher such as mpirun started it.
  bool launched = false;
  bool sequential = false;
  bool planned = false;
  bool fusion = true;
  std::uint64_t batch = 1;
  /// Zero if it has no limit.
  std::uint64_t window = 0;
  std::uint64_t window_bytes = 0;
  std::vector<RankRecord> ranks{};
  std::vector<NodeRecord> nodes{};
};

/// How one rank is doing. Each replaces the one before.
struct StatusRecord {
  Rank rank = 0;
  std::uint64_t peak_memory_bytes = 0;
  std::uint64_t lost_events = 0;
};

inline constexpr int lacks_credit = -1;

/// A serial node that could not go on.
struct StallRecord {
  NodeId node = 0;
  Age age = 0;
  /// The input whose token never came.
  int input = lacks_credit;
};

struct EndRecord {
  TraceTime end = 0;
  Age ages = 0;
  bool cancelled = false;
  /// Empty unless the run failed.
  std::string error{};
  std::vector<StallRecord> stalls{};
  /// The report's counts, by node and rank.
  std::vector<std::vector<std::uint64_t>> counts{};
  // A trace may lack these.
  std::vector<GroupReport> groups{};
  /// Whether it began at a checkpoint.
  bool resumed = false;
};

/// A runtime has been destroyed.
struct ExitRecord {
  double process_seconds = 0;
};

// These two exist for the four records that are a block of their own.

template <class Record>
std::string to_json_text(const Record& record);

/// Throws std::runtime_error if `text` is not such a record.
template <class Record>
Record from_json_text(std::string_view text);

}  // namespace tagflow::detail
