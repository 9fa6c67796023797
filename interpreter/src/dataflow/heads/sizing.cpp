#include "dataflow/heads/sizing.hpp"

#include <algorithm>
#include <chrono>

namespace tagflow::detail {
namespace {

constexpr std::size_t most_pooled = 8192;

/// Each node, and above all the wire, has fixed costs for a batch to make up for.
Clock::duration passage_aimed_at(NodeId head, const Layout& layout) {
  if (layout.group_of(head) != no_group && layout.ranks() > 1) {
    // The other ranks need work for as long as other groups' kernels keep the head from its turn.
    return std::chrono::milliseconds(100);
  }
  constexpr std::chrono::microseconds time_a_node(8);
  return std::chrono::microseconds(layout.ranks() == 1 ? 400 : 2000) +
         (layout.graph().size() * time_a_node);
}

}  // namespace

BatchSizer make_sizer(NodeId head, const Layout& layout, const TimeSource& now) {
  if (layout.timeliness_of(head)) {
    return {1, {}, now};
  }
  if (layout.graph()[head].pools) {
    return {most_pooled, std::chrono::milliseconds(20), now};
  }
  return {layout.largest_batch_of_ages(), passage_aimed_at(head, layout), now};
}

std::size_t slack_of(NodeId head, const Layout& layout) {
  const Graph& graph = layout.graph();
  const auto zips = [&graph](NodeId node) { return graph[node].numbering == Numbering::zipped; };
  const bool needs_slack =
      graph[head].pools && !layout.timeliness_of(head) && std::ranges::any_of(graph.ids(), zips);
  return needs_slack ? most_pooled : 0;
}

}  // namespace tagflow::detail
