#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trace/analysis/causes.hpp"
#include "trace/model/traced_run.hpp"

namespace tagflow::trace {

/// One thing that an age spends time on.
struct Delay {
  /// The parts of a TimeSplit, and the part of its `queue` in which a race held out for its best.
  enum class Kind : std::uint8_t { compute, queue, network, order, race };

  Kind kind = Kind::queue;
  /// None for the queue and the network.
  std::optional<NodeId> node{};

  std::strong_ordering operator<=>(const Delay&) const = default;
};

std::string_view name_of(Delay::Kind kind);

/// As in `in "encode"` or `between ranks`. It quotes the node's name as it is.
std::string spell_delay(const TracedRun& run, const Delay& delay);

/// Why an age was late, or expired.
struct Miss {
  /// A place in `TracedRun::incidents`.
  std::size_t incident = 0;
  /// That of its last reader, or the first that it came too late for. None if the trace lacks it.
  FiringId last = no_firing;
  /// What most of its time until then went to, and how much that was.
  std::optional<Delay> delay{};
  Time delayed = 0;
  std::optional<NodeId> expired_before{};
};

/// One for each incident of those two kinds, in their order.
std::vector<Miss> explain_misses(const TracedRun& run, const Causes& causes);

/// Null if that incident has none.
const Miss* find_miss(const std::vector<Miss>& misses, std::size_t incident);

}  // namespace tagflow::trace
