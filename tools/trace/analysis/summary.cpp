#include "trace/analysis/summary.hpp"

#include <algorithm>
#include <functional>
#include <ranges>

namespace tagflow::trace {
namespace {

std::vector<FiringId> find_slowest(const TracedRun& run) {
  constexpr std::size_t most = 10;
  const auto length = [&run](FiringId firing) {
    const Call& call = run.firings[firing];
    const bool counts =
        has_tag(call) && !is_skipped(call) && !is_live_source(run.setup.nodes[call.node]);
    return counts ? call.end - call.start : -1;
  };
  const auto all = std::views::iota(FiringId{0}, static_cast<FiringId>(run.firings.size()));
  std::vector<FiringId> slowest(std::min(most, run.firings.size()));
  std::ranges::partial_sort_copy(all, slowest, std::greater(), length, length);
  std::erase_if(slowest, [&length](FiringId firing) { return length(firing) < 0; });
  return slowest;
}

}  // namespace

Summary summarise(const TracedRun& run) {
  const Causes causes(run);
  Summary summary{.load = measure_load(run),
                  .passages = find_passages(run, causes),
                  .latency = {},
                  .critical_path = find_critical_path(run, causes),
                  .slowest = find_slowest(run),
                  .timing = measure_timing(run, causes),
                  .bottleneck = {}};
  summary.latency = latency_of(summary.passages);
  summary.bottleneck = find_bottleneck(run, summary.load, summary.critical_path, summary.timing);
  return summary;
}

}  // namespace tagflow::trace
