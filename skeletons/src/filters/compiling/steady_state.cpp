// What a FilterGraph tells of its rates.

#include <tagflow/skeletons/filters/filter_graph.hpp>

#include <algorithm>
#include <utility>

#include "filters/compiling/counting.hpp"
#include "filters/compiling/segment.hpp"

namespace tagflow::detail::filters {
namespace {

TapeCounts items_given(const Network& network, Count inputs) {
  TapeCounts items(network.tapes.size(), 0);
  items[network.inputs.front()] = inputs;
  for (bool has_moved = true; std::exchange(has_moved, false);) {
    for (const Actor& actor : network.actors) {
      has_moved = supply(actor, items) || has_moved;
    }
  }
  return items;
}

bool have_all_started(const Network& network, const TapeCounts& items) {
  return std::ranges::all_of(network.actors, [&items](const Actor& actor) {
    return firings_allowed(actor, items) >= firings_to_start(actor);
  });
}

}  // namespace

std::optional<SteadyState> steady_state_of(const Network& network) {
  compile(network);
  if (has_dynamic_rate(network)) {
    return std::nullopt;
  }
  const Iteration iteration = balance(network);
  return SteadyState{.pop = iteration.items[network.inputs.front()],
                     .push = iteration.items[network.outputs.front()]};
}

std::optional<std::uint64_t> count_outputs(const Network& network, std::uint64_t inputs) {
  const std::optional<SteadyState> steady = steady_state_of(network);
  if (!steady) {
    return std::nullopt;
  }
  // To count through a feedback loop takes as long as the stream, so only its start is counted.
  Count start = steady->pop;
  while (start < inputs && !have_all_started(network, items_given(network, start))) {
    start *= 2;
  }
  const Count iterations = (inputs - std::min(start, inputs)) / steady->pop;
  return items_given(network, inputs - (iterations * steady->pop))[network.outputs.front()] +
         (iterations * steady->push);
}

}  // namespace tagflow::detail::filters
