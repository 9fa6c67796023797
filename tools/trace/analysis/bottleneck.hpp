#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "trace/analysis/load.hpp"
#include "trace/analysis/path.hpp"
#include "trace/analysis/timing.hpp"
#include "trace/model/traced_run.hpp"

namespace tagflow::trace {

/// What most keeps a run from being faster, or a live one from being in time.
struct Bottleneck {
  enum class Kind : std::uint8_t {
    none,
    too_few_cores,
    slow_opening,
    slow_source,
    slow_stage,
    slow_sink,
    blocked_kernel,
    small_window,
    fat_token,
    fine_grain,
    busy_workers,
    busy_device,
    device_copies,
    short_launches,
    little_parallelism,
    missed_deadlines,
    /// A live run that has no bottleneck, and so gets no advice.
    keeps_up,
  };

  Kind kind = Kind::none;
  std::optional<NodeId> node{};
  /// Plain sentences. They quote the node's name as it is.
  std::string finding{};
  std::string advice{};
};

std::string_view name_of(Bottleneck::Kind kind);

/// None, with no words, for a run that has stalled or has had no item.
Bottleneck find_bottleneck(const TracedRun& run, const Load& load, const Path& critical_path,
                           const Timing& timing);

}  // namespace tagflow::trace
