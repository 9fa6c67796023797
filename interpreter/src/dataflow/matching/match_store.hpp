#pragma once

#include <tagflow/graph/value.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "dataflow/instruction.hpp"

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
class MatchStore : public Pooled {
 public:
  /// No more than `rows` consecutive items may be under way at once.
  MatchStore(RowShape shape, std::size_t rows)
      : rows_(rows), slots_(shape.slots * rows), arrivals_(shape.counters * rows) {}

  /// Adds an instruction to `complete` for each run of items whose last input this was.
  void offer(Port port, const Join& join, Batch&& batch, std::vector<Instruction>& complete);

 private:
  std::size_t rows_;
  // A join's part of all rows lies in one piece, so that a batch walks straight through memory.
  Values slots_;
  PooledVector<std::atomic<std::uint32_t>> arrivals_;
};

}  // namespace tagflow::detail
