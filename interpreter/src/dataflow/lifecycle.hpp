#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "dataflow/advance.hpp"
#include "dataflow/invocation.hpp"

namespace tagflow::detail {

/// What happens to kernels before their first firing and after their last. Thread-safe.
class Lifecycle {
 public:
  /// Prepares every kernel.
  explicit Lifecycle(const CallSetting& setting);

  Prospect open(NodeId serial, FiringHost& host, Effects& effects);
  bool is_open(NodeId serial) const { return opened_[serial] != 0; }

  /// Does nothing for a node that failed to open.
  void finish(NodeId serial, Age ages, FiringHost& host, Effects& effects);

 private:
  const CallSetting& setting_;
  /// By NodeId. Not a vector of bool, whose elements share bytes between threads.
  std::vector<std::uint8_t> opened_;
};

}  // namespace tagflow::detail
