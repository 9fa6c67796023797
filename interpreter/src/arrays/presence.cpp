#include "arrays/presence.hpp"

namespace tagflow::detail {

void Presence::add(const ArrayShape& array, const Patch& patch) {
  by_depth_.resize(grows(array) ? array.dimensions + 1 : 1);
  by_depth_.front() |= patch.claimed;
  Box within = box_of_extents(array.extents);
  for (std::size_t depth = 1; depth < by_depth_.size(); ++depth) {
    within[depth - 1] = patch.filled_within[depth - 1];
    by_depth_[depth] |= patch.claimed & Region(within);
  }
}

void place_chunks(const ArrayShape& set, Measure& measure) {
  std::ranges::sort(measure.chunks, {}, &ChunkPlace::key);
  Box filled = empty_box;
  for (ChunkPlace& chunk : measure.chunks) {
    chunk.positions = {filled[0].end, filled[0].end + length(chunk.positions)};
    filled[0].end = chunk.positions.end;
  }
  measure.presence.add(set, {Region(filled), filled});
}

}  // namespace tagflow::detail
