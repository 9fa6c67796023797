#include "dataflow/matching/match_store.hpp"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

namespace tagflow::detail {
namespace {

/// Returns whether the count is now full, and if so makes it ready for another round.
bool count_arrival(std::atomic<std::uint32_t>& arrivals, std::size_t needed) {
  // The last to come has nobody to race with.
  const bool is_last = arrivals.load(std::memory_order_acquire) + 1 == needed ||
                       arrivals.fetch_add(1, std::memory_order_acq_rel) + 1 == needed;
  if (is_last) {
    arrivals.store(0, std::memory_order_relaxed);
  }
  return is_last;
}

}  // namespace

void MatchStore::offer(Port port, const Join& join, Batch&& batch,
                       std::vector<Instruction>& complete) {
  // Another worker may complete the last item, and free this store, right after its count.
  const std::size_t rows = rows_;
  const std::size_t needed = join.inputs;
  const std::span slots = std::span(slots_).subspan(join.first_slot * rows);
  const std::span arrivals = std::span(arrivals_).subspan(join.counter * rows);

  std::size_t row = coordinate(batch.position) % rows;
  Instruction* run = nullptr;
  for (std::size_t item = 0; item < batch.values.size(); ++item) {
    const std::span<Value> inputs = slots.subspan(row * needed, needed);
    inputs[port.input] = std::move(batch.values[item]);
    if (!count_arrival(arrivals[row], needed)) {
      run = nullptr;
    } else {
      if (run == nullptr) {
        run = &complete.emplace_back(
            Instruction{.node = port.node, .items = 0, .position = after(batch.position, item)});
        run->inputs.reserve((batch.values.size() - item) * needed);
      }
      std::ranges::move(inputs, std::back_inserter(run->inputs));
      ++run->items;
    }
    row = row + 1 < rows ? row + 1 : 0;
  }
}

}  // namespace tagflow::detail
