#pragma once

#include <tagflow/graph/value_type.hpp>

#include <functional>
#include <memory>

namespace tagflow::detail {

/// What the handles of one shared value have in common.
struct SharedCell {
  const ValueType* type = nullptr;
  /// Called on rank 0, again if another value has spoilt the delivery.
  std::function<Value()> make;
  /// Rank 0's, once it has been delivered.
  Value value;
};

/// Has the next run that starts in this process deliver the value, if it is still in use.
void await_delivery(const std::shared_ptr<SharedCell>& cell);

}  // namespace tagflow::detail
