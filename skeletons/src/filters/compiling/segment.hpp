#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "filters/compiling/balance.hpp"
#include "filters/compiling/network.hpp"
#include "filters/compiling/teleports.hpp"

namespace tagflow::detail::filters {

enum class SegmentKind : std::uint8_t {
  /// All its filters are SIMD filters.
  simd,
  stateless,
  serial,
};

/// Actors that are fused, and fire within one instruction.
struct Segment {
  std::string name;
  SegmentKind kind = SegmentKind::serial;
  Network network{};
  /// Its own smallest.
  Iteration iteration{};
  /// By actor, its firings in one iteration of the whole graph, which is what an error calls an
  /// age.
  std::vector<Count> firings_an_age{};
  std::vector<Teleport> teleports{};
  /// All its actors in order, in ranges. One of several actors has a loop or a teleport in it, and
  /// is fired round and round.
  std::vector<ActorRange> rounds{};

  // The tapes that are open between two segments are numbered as slots. A segment leaves those that
  // it keeps, and then its outputs.

  /// For each of its inputs.
  std::vector<std::size_t> slots_read{};
  std::vector<std::size_t> slots_kept{};
  /// The last leaves one slot, the graph's output.
  bool is_last = false;
};

/// Checks a whole filter graph, and cuts it into a chain of segments, each of which reads only what
/// earlier ones write. Throws Error if it cannot run.
std::vector<Segment> compile(const Network& graph);

}  // namespace tagflow::detail::filters
