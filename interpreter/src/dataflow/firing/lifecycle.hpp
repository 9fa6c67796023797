#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "dataflow/advance.hpp"
#include "dataflow/firing/invocation.hpp"

namespace tagflow::detail {

/// For a checkpoint, after which it will not be printed again. Call it in the turn of the kernel
/// that prints, since `std::cout` need not be thread-safe.
void flush_what_was_printed();

/// What happens to kernels before their first firing and after their last, and at checkpoints.
/// Thread-safe.
class Lifecycle {
 public:
  /// Prepares every kernel.
  explicit Lifecycle(const CallSetting& setting);

  Prospect open(NodeId serial, FiringHost& host, Effects& effects);
  bool is_open(NodeId serial) const { return opened_[serial] != 0; }

  /// For an opened node, just before its item of `age`. Nothing if it has failed.
  std::optional<KernelState> save(NodeId serial, Age age, FiringHost& host, Effects& effects);

  /// Does nothing for a node that failed to open.
  void finish(NodeId serial, Age ages, FiringHost& host, Effects& effects);

 private:
  void resume(NodeId serial, Kernel& kernel);

  const CallSetting& setting_;
  /// By NodeId. Not a vector of bool, whose elements share bytes between threads.
  std::vector<std::uint8_t> opened_;
  /// By NodeId, in a checkpointed run.
  std::vector<std::uint64_t> identities_;
};

}  // namespace tagflow::detail
