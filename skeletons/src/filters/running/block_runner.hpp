#pragma once

#include <optional>
#include <span>
#include <vector>

#include "filters/compiling/geometry.hpp"
#include "filters/running/feeding.hpp"
#include "filters/running/runner.hpp"

namespace tagflow::detail::filters {

/// The parts of `inputs` that these outputs are computed from.
Stretches inputs_for(const Geometry& geometry, std::span<const Stretch> inputs,
                     const Extents& outputs);

/// Computes any extents of a stateless segment's outputs, in lanes where that pays. Where one block
/// begins at the end of the last, it may go on from there. Not thread-safe.
class BlockRunner {
 public:
  /// Both must outlive it.
  BlockRunner(const Segment& segment, const Geometry& geometry)
      : segment_(segment), geometry_(geometry), single_(segment, Width::single) {}

  /// Appends the `outputs` to the drains, whose ends it sets. The inputs must have all that they
  /// need. A drain that stays short has a fault in `single`.
  void compute(std::span<const Stretch> inputs, Extents outputs, Drains& drains, Rank rank);

  /// The same without lanes, after which `single` stands at the end.
  void compute_singly(std::span<const Stretch> inputs, const Extents& outputs, Drains& drains,
                      Rank rank);

  Runner& single() noexcept { return single_; }

 private:
  bool can_go_on(const Extents& outputs) const;
  bool pays_in_lanes(Count iterations, bool could_go_on) const;
  bool compute_in_lanes(std::span<const Stretch> inputs, const Extents& outputs, Drains& drains);
  void seek(Runner& runner, const Extents& outputs) const;

  const Segment& segment_;
  const Geometry& geometry_;
  Runner single_;
  std::optional<Runner> lanes_;
  /// Where the outputs of the last block ended that `single_` was given.
  std::vector<Count> single_ends_;
};

}  // namespace tagflow::detail::filters
