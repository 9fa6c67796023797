#pragma once

#include <tagflow/graph/pooled.hpp>

#include "filters/compiling/counting.hpp"
#include "filters/compiling/segment.hpp"

namespace tagflow::detail::filters {

/// The positions from `first` up to `end`.
struct Extent {
  Count first = 0;
  Count end = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(first, end);
  }
};

/// One for each input of a segment, or for each output.
using Extents = PooledVector<Extent>;

/// Which outputs of a stateless segment come from which inputs. Any extents of its outputs can be
/// computed from those alone, which is what lets its work be cut into blocks.
class Geometry {
 public:
  /// `segment` must outlive it.
  explicit Geometry(const Segment& segment);

  /// For each tape, the first position that is read for the sake of these outputs.
  TapeCounts starts_for(const Extents& outputs) const;
  Extents inputs_for(const Extents& outputs) const;

  /// How many whole iterations there are in all of them.
  Count iterations_in(const Extents& outputs) const;
  /// Removes so many iterations from the start of `outputs`, and returns those.
  Extents take_iterations(Extents& outputs, Count iterations) const;

  /// How many of their first iterations may need an initial firing, which no lane can share.
  Count initial_iterations_in(const Extents& outputs) const;

  /// To begin anew somewhere costs at most about as much as so many iterations: the windows of the
  /// filters that peek must be filled first.
  double restart_cost() const noexcept { return restart_cost_; }

  /// Whether it can be run in lanes, in a bearable amount of memory.
  bool suits_lanes() const noexcept { return suits_lanes_; }

 private:
  /// For each tape, how far it must reach.
  TapeCounts ends_for(const Extents& outputs) const;
  Extents iteration_at(Count number) const;
  Count find_first_regular_iteration() const;
  double estimate_restart_cost() const;

  const Network& network_;
  const Iteration& iteration_;
  Count first_regular_iteration_;
  double restart_cost_;
  bool suits_lanes_;
};

}  // namespace tagflow::detail::filters
