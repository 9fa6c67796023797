#pragma once

#include <utility>
#include <vector>

#include "trace/model/traced_run.hpp"

namespace tagflow::trace {

/// Finds what a firing had to wait for.
class Causes {
 public:
  /// `run` must outlive it.
  explicit Causes(const TracedRun& run);

  /// When a token was at hand on its consumer's rank.
  struct Arrival {
    FiringId maker = no_firing;
    Time time = 0;
    /// Null if it was made on that rank.
    const Transfer* transfer = nullptr;
  };

  Arrival arrival_of(FiringId maker, FiringId consumer) const;

  /// The input that came last, apart from any state that an earlier age has left.
  Arrival last_input(FiringId firing) const;

  /// The same, on the way from a source: a table that a kernel has made once is no part of that.
  Arrival last_fed_input(FiringId firing) const;

  /// The firing before it of a serial node, or the one that left a fold or an itermem its state.
  FiringId predecessor(FiringId firing) const { return predecessors_[firing]; }

 private:
  void link_serial_firings();
  bool is_state(FiringId firing, std::size_t input) const;
  bool is_fed(FiringId firing) const;
  Arrival last_among_inputs(FiringId firing, bool needs_fed) const;

  const TracedRun& run_;
  std::vector<FiringId> predecessors_;
  /// By node: whether it is a source, or a source's tokens may lead to it.
  std::vector<bool> is_fed_;
  /// A maker, and a transfer that holds one of its tokens. Sorted.
  std::vector<std::pair<FiringId, std::uint32_t>> transfers_;
};

}  // namespace tagflow::trace
