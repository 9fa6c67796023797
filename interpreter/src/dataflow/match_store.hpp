#pragma once

#include <tagflow/graph/value.hpp>

#include <atomic>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace tagflow::detail {

/// Where one node's inputs lie within a row of a MatchStore.
struct Join {
  std::size_t counter = 0;
  std::size_t first_slot = 0;
  std::size_t inputs = 0;
};

/// The joins that make up a row.
struct RowShape {
  std::size_t counters = 0;
  std::size_t slots = 0;
};

inline Join add_join(RowShape& shape, std::size_t inputs) {
  const Join join{.counter = shape.counters, .first_slot = shape.slots, .inputs = inputs};
  shape.counters += 1;
  shape.slots += inputs;
  return join;
}

/// Holds tokens until every input of an instruction has arrived. Each tag has a row of its own, so
/// nothing is searched. Shared by a rank's workers; lock-free.
class MatchStore {
 public:
  MatchStore() = default;

  MatchStore(RowShape shape, std::size_t rows)
      : shape_(shape), slots_(shape.slots * rows), arrivals_(shape.counters * rows) {}

  /// Returns whether `value` was the last input missing. The join can then take another round,
  /// once the caller is done with its `inputs`.
  bool offer(std::size_t row, const Join& join, std::size_t input, Value value) {
    // Another worker may complete the join, and free it and this store, right after the count.
    const std::size_t needed = join.inputs;
    inputs(row, join)[input] = std::move(value);
    std::atomic<std::size_t>& arrivals = arrivals_[(row * shape_.counters) + join.counter];
    if (arrivals.fetch_add(1, std::memory_order_acq_rel) + 1 < needed) {
      return false;
    }
    arrivals.store(0, std::memory_order_relaxed);
    return true;
  }

  std::span<Value> inputs(std::size_t row, const Join& join) {
    return std::span(slots_).subspan((row * shape_.slots) + join.first_slot, join.inputs);
  }

 private:
  RowShape shape_;
  std::vector<Value> slots_;
  std::vector<std::atomic<std::size_t>> arrivals_;
};

}  // namespace tagflow::detail
