#include "filters/running/block_runner.hpp"

#include <algorithm>

namespace tagflow::detail::filters {
namespace {

/// An iteration in all lanes takes about as long as so many single ones.
constexpr double cost_of_lanes = 2.5;

Count iterations_a_lane(Count iterations) {
  return (iterations + lane_count - 1) / lane_count;
}

/// The last lanes overlap, so that each has real items and none are left over.
LaneOffsets spread_lanes(Count iterations) {
  const Count each = iterations_a_lane(iterations);
  LaneOffsets offsets{};
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    offsets[lane] = std::min(lane * each, iterations - each);
  }
  return offsets;
}

void set_ends(Drains& drains, const Extents& outputs) {
  for (std::size_t output = 0; output < drains.size(); ++output) {
    drains[output].end = outputs[output].end;
  }
}

}  // namespace

Stretches inputs_for(const Geometry& geometry, std::span<const Stretch> inputs,
                     const Extents& outputs) {
  const Extents extents = geometry.inputs_for(outputs);
  Stretches needed;
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    needed.push_back(part_of(inputs[input], extents[input]));
  }
  return needed;
}

void BlockRunner::compute(std::span<const Stretch> inputs, Extents outputs, Drains& drains,
                          Rank rank) {
  if (!geometry_.suits_lanes()) {
    compute_singly(inputs, outputs, drains, rank);
    return;
  }
  const Count initial = geometry_.initial_iterations_in(outputs);
  if (!pays_in_lanes(geometry_.iterations_in(outputs) - initial,
                     initial > 0 || can_go_on(outputs))) {
    compute_singly(inputs, outputs, drains, rank);
    return;
  }
  if (initial > 0) {
    const Extents start = geometry_.take_iterations(outputs, initial);
    compute_singly(inputs_for(geometry_, inputs, start), start, drains, rank);
  }
  // Lanes cannot tell which of them has failed.
  if ((initial > 0 && single_.own_fault()) || !compute_in_lanes(inputs, outputs, drains)) {
    compute_singly(inputs, outputs, drains, rank);
  }
}

void BlockRunner::compute_singly(std::span<const Stretch> inputs, const Extents& outputs,
                                 Drains& drains, Rank rank) {
  if (!can_go_on(outputs)) {
    seek(single_, outputs);
  }
  set_ends(drains, outputs);
  single_ends_.clear();
  feed_items(single_, inputs, drains, rank);
  for (const Extent& extent : outputs) {
    single_ends_.push_back(extent.end);
  }
}

bool BlockRunner::can_go_on(const Extents& outputs) const {
  return std::ranges::equal(single_ends_, outputs, {}, {}, &Extent::first);
}

bool BlockRunner::pays_in_lanes(Count iterations, bool could_go_on) const {
  const double restart = geometry_.restart_cost();
  return iterations > 1 &&
         cost_of_lanes * (static_cast<double>(iterations_a_lane(iterations)) + restart) <
             static_cast<double>(iterations) + (could_go_on ? 0 : restart);
}

bool BlockRunner::compute_in_lanes(std::span<const Stretch> inputs, const Extents& outputs,
                                   Drains& drains) {
  if (!lanes_) {
    lanes_.emplace(segment_, best_lanes());
  }
  seek(*lanes_, outputs);
  set_ends(drains, outputs);
  return feed_lanes(*lanes_, inputs, drains, spread_lanes(geometry_.iterations_in(outputs)));
}

void BlockRunner::seek(Runner& runner, const Extents& outputs) const {
  runner.seek(geometry_.starts_for(outputs));
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    runner.taken(output) = outputs[output].first;
  }
}

}  // namespace tagflow::detail::filters
