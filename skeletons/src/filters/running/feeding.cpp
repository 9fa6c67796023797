#include "filters/running/feeding.hpp"

#include <algorithm>
#include <utility>

#include "filters/running/transposition.hpp"

namespace tagflow::detail::filters {
namespace {

/// What a step puts on its fullest tape. The tapes stay in the second cache, and each actor has
/// enough firings to make up for its turn.
constexpr std::size_t bytes_a_step = std::size_t{64} << 10;

Count iterations_a_step(const Segment& segment, std::size_t lanes) {
  Count most_bytes = 1;
  for (TapeId tape = 0; tape < segment.network.tapes.size(); ++tape) {
    most_bytes =
        std::max(most_bytes, segment.iteration.items[tape] * segment.network.tapes[tape]->size);
  }
  return std::max<Count>(1, bytes_a_step / (most_bytes * lanes));
}

Count items_in(const Segment& segment, TapeId tape, Count iterations) {
  return iterations * segment.iteration.items[tape];
}

/// Returns whether there is more.
bool feed_step(Tape& tape, const Stretch& stretch, Count step) {
  if (tape.end() >= end_of(stretch)) {
    return false;
  }
  const Spot spot = locate(stretch, tape.end());
  const std::size_t count = std::min(step, spot.rest);
  if (tape.type().is_copyable && tape.size() <= spot.before) {
    tape.borrow(spot.item, count);
  } else {
    tape.append_copies(spot.item, count);
  }
  return tape.end() < end_of(stretch);
}

void drain_step(Runner& runner, std::size_t output, const Drain& drain) {
  const Tape& tape = runner.output(output);
  Count& taken = runner.taken(output);
  const Count end = std::min(tape.end(), drain.end);
  if (end <= taken) {
    return;
  }
  if (runner.is_read_within(output)) {
    drain.tape->append_copies(tape.at(taken), end - taken);
  } else {
    drain.tape->append_moved(tape.at(taken), end - taken);
  }
  taken = end;
}

/// Feeds and drains all lanes together. Positions are those of the first.
class LaneFeeder {
 public:
  LaneFeeder(Runner& runner, const LaneOffsets& offsets)
      : runner_(runner), segment_(runner.segment()), offsets_(offsets) {}

  /// Returns whether there is more.
  bool feed(std::size_t input, const Stretch& stretch, Count iterations) {
    Tape& tape = runner_.input(input);
    const TapeId id = segment_.network.inputs[input];
    const Count last_shift = items_in(segment_, id, offsets_.back());
    if (tape.end() + last_shift >= end_of(stretch)) {
      return false;
    }
    std::size_t count = items_in(segment_, id, iterations);
    LaneRows<const std::byte> rows{};
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      const Spot spot = locate(stretch, tape.end() + items_in(segment_, id, offsets_[lane]));
      rows[lane] = spot.item;
      count = std::min(count, spot.rest);
    }
    rows_to_lanes(rows, tape.make_room(count).data(), count, stretch.newer.type->size);
    tape.extend(count);
    return tape.end() + last_shift < end_of(stretch);
  }

  /// `room` is for the whole of `extent`. Returns whether the output is complete.
  bool drain(std::size_t output, std::byte* room, Extent extent) {
    const Tape& tape = runner_.output(output);
    const TapeId id = segment_.network.outputs[output];
    const std::size_t item_bytes = segment_.network.tapes[id]->size;
    const Count lane_end = extent.end - items_in(segment_, id, offsets_.back());
    Count& taken = runner_.taken(output);
    if (const Count end = std::min(tape.end(), lane_end); end > taken) {
      LaneRows<std::byte> rows{};
      for (std::size_t lane = 0; lane < lane_count; ++lane) {
        const Count position = taken + items_in(segment_, id, offsets_[lane]);
        rows[lane] = room + ((position - extent.first) * item_bytes);
      }
      lanes_to_rows(tape.at(taken), rows, end - taken, item_bytes);
      taken = end;
    }
    return taken == lane_end;
  }

 private:
  Runner& runner_;
  const Segment& segment_;
  const LaneOffsets& offsets_;
};

}  // namespace

void feed_items(Runner& runner, std::span<const Stretch> inputs, std::span<const Drain> drains,
                Rank rank) {
  const Segment& segment = runner.segment();
  const Count iterations = iterations_a_step(segment, 1);
  for (bool has_more = true; std::exchange(has_more, false);) {
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      const Count step = items_in(segment, segment.network.inputs[input], iterations);
      has_more = feed_step(runner.input(input), inputs[input], step) || has_more;
    }
    const Supply supply = has_more ? Supply::goes_on : Supply::pauses;
    runner.fire_all(supply, rank);
    for (std::size_t output = 0; output < drains.size(); ++output) {
      drain_step(runner, output, drains[output]);
    }
    runner.tidy();
    runner.check_flow(supply, rank);
  }
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    runner.input(input).keep();
  }
}

bool feed_lanes(Runner& runner, std::span<const Stretch> inputs, std::span<const Drain> drains,
                const LaneOffsets& offsets) {
  const Count iterations = iterations_a_step(runner.segment(), lane_count);
  PooledVector<Extent> extents;
  for (std::size_t output = 0; output < drains.size(); ++output) {
    const Extent& extent = extents.emplace_back(runner.taken(output), drains[output].end);
    drains[output].tape->make_room(extent.end - extent.first);
  }
  LaneFeeder feeder(runner, offsets);
  bool is_complete = false;
  for (bool has_more = true; std::exchange(has_more, false);) {
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      has_more = feeder.feed(input, inputs[input], iterations) || has_more;
    }
    runner.fire_all(Supply::pauses, 0);
    is_complete = true;
    for (std::size_t output = 0; output < drains.size(); ++output) {
      const Tape& drain = *drains[output].tape;
      is_complete = feeder.drain(output, drain.at(drain.end()), extents[output]) && is_complete;
    }
    runner.tidy();
  }
  for (std::size_t output = 0; is_complete && output < drains.size(); ++output) {
    drains[output].tape->extend(extents[output].end - extents[output].first);
  }
  return is_complete;
}

}  // namespace tagflow::detail::filters
