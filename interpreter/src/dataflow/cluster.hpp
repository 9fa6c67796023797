#pragma once

#include <tagflow/graph/tag.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace tagflow::detail {

/// So many items' values fit in a core's first cache, and share an instruction's cost among them
/// well enough.
inline constexpr std::size_t usual_largest_batch = 512;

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
  std::size_t window = SIZE_MAX;
  std::size_t window_bytes_a_rank = SIZE_MAX;
};

inline int own_workers(const Cluster& cluster) {
  return cluster.workers[static_cast<std::size_t>(cluster.rank)];
}

}  // namespace tagflow::detail
