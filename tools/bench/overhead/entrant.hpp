#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/overhead/jobs.hpp"

namespace tagflow::bench {

/// How one runtime does each job, on threads that it has started beforehand. A job that it has no
/// natural way to do is left empty.
struct Entrant {
  std::string name;
  std::function<Number(const StreamJob&)> stream{};
  /// The two sides come from two sources, or from two parallel stages after one source.
  std::function<Number(Number items)> match_sources{};
  std::function<Number(Number items)> match_stages{};
  std::function<Row(const StencilJob&)> stencil{};
  /// With no cut-off.
  std::function<Number(int)> fibonacci{};
  /// Through three serial stages.
  std::function<void(LatencyJob&)> latency{};
};

enum class Means : std::uint8_t { all, no_fusion_or_batches };

/// Under mpirun, `threads` is for each rank.
Entrant enter_tagflow(int threads, Means means);

// Each of these is built only if its library is found.
Entrant enter_tbb(int threads);
/// Its means that are less general: a join of two queues, and a parallel loop for each step.
Entrant enter_plainer_tbb(int threads);
Entrant enter_taskflow(int threads);
Entrant enter_openmp(int threads);

inline constexpr const char* main_peer = "oneTBB";

/// Tagflow first, then Tagflow without fusion and batches, then the peers.
std::vector<Entrant> all_entrants(int threads);

}  // namespace tagflow::bench
