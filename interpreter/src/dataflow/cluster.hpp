#pragma once

#include <tagflow/graph/tag.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace tagflow::detail {

/// So many items' values fit in a core's first cache, and share an instruction's cost among them
/// well enough.
inline constexpr std::size_t usual_largest_batch = 512;
/// The limit of the option.
inline constexpr int most_batch_items = 4096;

/// Standby threads are started when first needed. Past this many blocked calls, work waits.
inline constexpr int most_standbys = 16;

/// Workers come first, then standby threads, and last whichever thread calls a module.
constexpr int threads_for(int workers) {
  return workers + most_standbys + 1;
}

/// In a trace, a rank has a lane for each thread that may fire, and one of its own.
constexpr int lanes_for(int workers) {
  return threads_for(workers) + 1;
}

class Timetable;
struct CheckpointSetting;

/// The ranks that a run is spread over, as one of them sees them, and the limits that it keeps.
struct Cluster {
  Rank rank = 0;
  /// The workers and the host of every rank.
  std::vector<int> workers{1};
  std::vector<std::string> hosts{""};
  /// How many threads may fire instructions on this rank, standby threads included.
  int threads = 1;
  bool sequential = false;
  bool fusion = true;
  std::size_t largest_batch = usual_largest_batch;
  /// Instances of a sweep hold no tokens of their own, so only the user limits these.
  std::size_t largest_batch_of_instances = INT32_MAX;
  std::size_t window = SIZE_MAX;
  std::size_t window_bytes_a_rank = SIZE_MAX;
  /// Null unless the run follows a plan.
  std::shared_ptr<const Timetable> timetable{};
  /// Null unless the run is checkpointed.
  std::shared_ptr<const CheckpointSetting> checkpoints{};
  /// Whether the inputs of a kernel that throws are kept, and whether instructions are rechecked.
  bool dumps = false;
  bool verifies = false;
  /// Whether the job may be run again after a cancellation. It then counts as cancelled even if its
  /// sources had ended, since its sinks have been told that it was.
  bool may_be_requeued = false;
};

inline int own_workers(const Cluster& cluster) {
  return cluster.workers[static_cast<std::size_t>(cluster.rank)];
}

}  // namespace tagflow::detail
