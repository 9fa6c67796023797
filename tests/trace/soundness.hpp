#pragma once

#include <doctest/doctest.h>

#include <algorithm>

#include "trace/reports/reports.hpp"

namespace tagflow::testing {

/// Whether the graph has a way for a token from `maker` to the input that `outlet` feeds.
inline bool can_feed(const trace::TracedRun& run, trace::NodeId maker, detail::Outlet outlet) {
  const trace::NodeRecord& producer = run.setup.nodes[outlet.node];
  const trace::NodeId partner = run.structure.nodes[outlet.node].partner;
  // A choice or a scatter that is skipped passes its gap straight to its partner's output.
  if (outlet.node == maker || partner == maker) {
    return true;
  }
  if (producer.kind == trace::NodeKind::recursion) {
    return can_feed(run, maker, {run.structure.nodes[partner].partner});
  }
  return producer.kind == trace::NodeKind::merge &&
         (can_feed(run, maker, producer.inputs[0].producer) ||
          can_feed(run, maker, producer.inputs[1].producer));
}

/// Whether `maker` stores to a field that `sweep` fetches, or gives the items that it takes.
inline bool can_supply(const trace::TracedRun& run, trace::NodeId maker,
                       const trace::NodeRecord& sweep) {
  return std::ranges::any_of(sweep.inputs, [&](const detail::InputRecord& input) {
    const trace::NodeRecord& producer = run.setup.nodes[input.producer.node];
    const auto is_its_store = [maker](const detail::InputRecord& store) {
      return store.producer.node == maker;
    };
    return producer.kind == trace::NodeKind::array
               ? std::ranges::any_of(producer.inputs, is_its_store)
               : can_feed(run, maker, input.producer);
  });
}

inline bool is_rightly_made(const trace::TracedRun& run, trace::FiringId firing,
                            std::size_t input) {
  const trace::Call& call = run.firings[firing];
  const trace::NodeRecord& node = run.setup.nodes[call.node];
  const detail::InputRecord& port = node.inputs[std::min(input, node.inputs.size() - 1)];
  const trace::Token token = inputs_of(run, firing)[input];
  if (token.maker == trace::no_firing) {
    // The state before the first age, what was lost on the wire, and the gap for what a live stream
    // has dropped, are the work of no firing.
    const bool is_absent =
        token.content == static_cast<std::uint32_t>(detail::InputContent::absent);
    const detail::StreamId stream = run.structure.nodes[port.producer.node].output_stream;
    const bool is_dropped =
        is_absent && trace::is_live(run.setup.nodes[run.structure.streams[stream].head]);
    return (port.lags && call.age == 0) || token.content == 0 || is_dropped;
  }
  const trace::Call& maker = run.firings[token.maker];
  const trace::NodeRecord& making = run.setup.nodes[maker.node];
  if (node.kind == trace::NodeKind::sweep) {
    return maker.end <= call.fireable && can_supply(run, maker.node, node);
  }
  const bool keeps_age =
      making.kind != trace::NodeKind::sweep && (making.numbering == detail::Numbering::kept ||
                                                making.numbering == detail::Numbering::zipped);
  // Totals, empty gathers, loops and recursions are fed by more than their edges show.
  const bool is_plain =
      node.kind != trace::NodeKind::gather && node.kind != trace::NodeKind::choice;
  return maker.end <= call.fireable &&
         (!keeps_age || maker.age + (port.lags ? 1 : 0) == call.age) &&
         (!is_plain || can_feed(run, maker.node, port.producer));
}

inline std::size_t count_unsound_firings(const trace::TracedRun& run) {
  std::size_t unsound = 0;
  for (trace::FiringId firing = 0; firing < run.firings.size(); ++firing) {
    const trace::Call& call = run.firings[firing];
    bool is_sound = 0 <= call.fireable && call.fireable <= call.start && call.start <= call.end;
    for (std::size_t input = 0; input < inputs_of(run, firing).size(); ++input) {
      is_sound = is_sound && is_rightly_made(run, firing, input);
    }
    unsound += is_sound ? 0 : 1;
  }
  return unsound;
}

/// What holds for the trace of any run that has ended and lost nothing.
inline void check_soundness(const trace::TracedRun& run) {
  INFO("run ", run.number);
  const trace::Summary summary = summarise(run);
  const detail::EndRecord ending = run.ending.value_or(detail::EndRecord());
  REQUIRE(ending.counts.size() == run.setup.nodes.size());
  for (std::size_t node = 0; node < ending.counts.size(); ++node) {
    CHECK(summary.load.nodes[node].counts == ending.counts[node]);
  }
  CHECK(count_unsound_firings(run) == 0);
  const trace::Path& path = summary.critical_path;
  if (!path.steps.empty()) {
    CHECK(total(path.split) == run.firings[path.steps.back().firing].end);
    CHECK(std::min({path.split.compute, path.split.queue, path.split.network, path.split.order}) >=
          0);
  }
}

}  // namespace tagflow::testing
