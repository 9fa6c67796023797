#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "dataflow/effects.hpp"
#include "dataflow/firing_host.hpp"
#include "dataflow/layout.hpp"
#include "dataflow/ledger.hpp"
#include "dataflow/running_kernels.hpp"
#include "dataflow/stops.hpp"

namespace tagflow::detail {

/// The one place where kernels are called. Whatever they throw becomes a failure in the ledger.
/// Thread-safe, as far as the node's kind allows its kernel to be called.
class KernelCaller {
 public:
  KernelCaller(const Layout& layout, Stops& stops, Ledger& ledger, RunningKernels& running);

  /// Returns the length that a source expects.
  std::optional<std::uint64_t> open(NodeId node, FiringHost& host, Effects& effects);

  /// Leaves the kernel's results in `effects.outputs`. If it threw, or was skipped for a gap in its
  /// inputs or an earlier failure, there are none, and the gap to give instead is returned.
  std::optional<Gap> fire(NodeId node, const Position& position, Inputs inputs, FiringHost& host,
                          Effects& effects);

  /// The part that a scatter has made for `position`.
  Value take_part(const Position& position, Effects& effects);

  /// Does nothing for a node that failed to open.
  void finish(NodeId node, Age ages, FiringHost& host, Effects& effects);

 private:
  class InstructionFiring;

  template <class Call>
  bool attempt(NodeId node, Step step, const Position& position, FiringHost& host, Effects& effects,
               Call call);
  std::optional<Gap> find_gap(NodeId node, const Position& position, Inputs inputs);

  const Layout& layout_;
  Stops& stops_;
  Ledger& ledger_;
  RunningKernels& running_;
  /// By NodeId. Not a vector of bool, whose elements share bytes between threads.
  std::vector<std::uint8_t> opened_;
};

}  // namespace tagflow::detail
