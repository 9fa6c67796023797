#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "dataflow/effects.hpp"
#include "dataflow/firing_host.hpp"
#include "dataflow/layout.hpp"
#include "dataflow/ledger.hpp"

namespace tagflow::detail {

/// The one place where kernels are called. Whatever they throw becomes a failure in the ledger.
/// Thread-safe, as far as the node's kind allows its kernel to be called.
class KernelCaller {
 public:
  KernelCaller(const Layout& layout, Ledger& ledger);

  /// Returns the length that a source expects.
  std::optional<std::uint64_t> open(NodeId node, Effects& effects);

  /// Leaves the kernel's results in `effects.outputs`. Returns false, with none, if it threw, or
  /// was skipped because an input or the whole age has been discarded.
  bool fire(NodeId node, const Position& position, std::span<Value> inputs, FiringHost& host,
            Effects& effects);

  /// Does nothing for a node that failed to open.
  void finish(NodeId node, Age ages, FiringHost& host, Effects& effects);

 private:
  template <class Call>
  bool attempt(NodeId node, Step step, const Position& position, Effects& effects, Call call);

  const Layout& layout_;
  Ledger& ledger_;
  /// By NodeId. Not a vector of bool, whose elements share bytes between threads.
  std::vector<std::uint8_t> opened_;
};

}  // namespace tagflow::detail
