#include "filters/compiling/geometry.hpp"

#include <algorithm>
#include <ranges>

namespace tagflow::detail::filters {
namespace {

bool fits_in_lanes(const Segment& segment) {
  constexpr Count most_bytes = Count{64} << 20;
  Count bytes = 0;
  for (TapeId tape = 0; tape < segment.network.tapes.size(); ++tape) {
    bytes += segment.iteration.items[tape] * segment.network.tapes[tape]->size;
  }
  for (const Actor& actor : segment.network.actors) {
    const Connection& input = actor.inputs.front();
    bytes += (input.flow.window - input.flow.items.value_or(0)) *
             segment.network.tapes[input.tape]->size;
  }
  return bytes * lane_count <= most_bytes;
}

/// A guess, in items that are looked at or written.
double cost_of_firing(const Actor& actor) {
  return static_cast<double>(actor.inputs.front().flow.window + actor.outputs.front().flow.window);
}

}  // namespace

Geometry::Geometry(const Segment& segment)
    : network_(segment.network),
      iteration_(segment.iteration),
      first_regular_iteration_(find_first_regular_iteration()),
      restart_cost_(estimate_restart_cost()),
      suits_lanes_(segment.kind == SegmentKind::simd && fits_in_lanes(segment)) {}

TapeCounts Geometry::starts_for(const Extents& outputs) const {
  TapeCounts positions(network_.tapes.size(), endless);
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    positions[network_.outputs[output]] = outputs[output].first;
  }
  for (const Actor& actor : network_.actors | std::views::reverse) {
    const Count firing = first_firing(actor, positions);
    for (const Connection& input : actor.inputs) {
      positions[input.tape] = std::min(positions[input.tape], items_after(input.flow, firing));
    }
  }
  return positions;
}

TapeCounts Geometry::ends_for(const Extents& outputs) const {
  TapeCounts items(network_.tapes.size(), 0);
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    items[network_.outputs[output]] = outputs[output].end;
  }
  for (const Actor& actor : network_.actors | std::views::reverse) {
    demand(actor, items);
  }
  return items;
}

Extents Geometry::inputs_for(const Extents& outputs) const {
  const TapeCounts starts = starts_for(outputs);
  const TapeCounts ends = ends_for(outputs);
  Extents inputs;
  for (const TapeId input : network_.inputs) {
    inputs.push_back({starts[input], ends[input]});
  }
  return inputs;
}

Count Geometry::iterations_in(const Extents& outputs) const {
  Count iterations = endless;
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    iterations = std::min(iterations, (outputs[output].end - outputs[output].first) /
                                          iteration_.items[network_.outputs[output]]);
  }
  return iterations;
}

Extents Geometry::take_iterations(Extents& outputs, Count iterations) const {
  Extents taken = outputs;
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    outputs[output].first += iterations * iteration_.items[network_.outputs[output]];
    taken[output].end = outputs[output].first;
  }
  return taken;
}

Count Geometry::initial_iterations_in(const Extents& outputs) const {
  Count earliest = first_regular_iteration_;
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    earliest =
        std::min(earliest, outputs[output].first / iteration_.items[network_.outputs[output]]);
  }
  return std::min(first_regular_iteration_ - earliest, iterations_in(outputs));
}

Extents Geometry::iteration_at(Count number) const {
  Extents outputs;
  for (const TapeId tape : network_.outputs) {
    outputs.push_back({number * iteration_.items[tape], (number + 1) * iteration_.items[tape]});
  }
  return outputs;
}

Count Geometry::find_first_regular_iteration() const {
  const auto needs_initial_firing = [this](Count iteration) {
    const TapeCounts starts = starts_for(iteration_at(iteration));
    return std::ranges::any_of(network_.actors, [&starts](const Actor& actor) {
      return actor.inputs.front().flow.initial && first_firing(actor, starts) == 0;
    });
  };
  Count bound = 1;
  while (needs_initial_firing(bound)) {
    bound *= 2;
  }
  return *std::ranges::partition_point(std::views::iota(Count{0}, bound + 1), needs_initial_firing);
}

double Geometry::estimate_restart_cost() const {
  const Extents outputs = iteration_at(first_regular_iteration_);
  const TapeCounts starts = starts_for(outputs);
  const TapeCounts ends = ends_for(outputs);
  double first = 0;
  double later = 0;
  // Any one filter may be where all the time goes.
  double worst = 1;
  for (const ActorId id : actor_ids(network_)) {
    const Actor& actor = network_.actors[id];
    const Count firings = firings_needed(actor, ends) - first_firing(actor, starts);
    first += cost_of_firing(actor) * static_cast<double>(firings);
    const auto usual = static_cast<double>(firings_in(iteration_, network_, id));
    later += cost_of_firing(actor) * usual;
    worst = std::max(worst, actor.code ? static_cast<double>(firings) / usual : 1);
  }
  for (const TapeId input : network_.inputs) {
    first += static_cast<double>(ends[input] - starts[input]);
    later += static_cast<double>(iteration_.items[input]);
  }
  return std::max(worst, first / later) - 1;
}

}  // namespace tagflow::detail::filters
