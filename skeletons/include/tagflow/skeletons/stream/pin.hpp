#pragma once

// A pin holds every node of a skeleton on one rank, whose workers may still fire them concurrently.
// An inner pin wins over an outer one, and TAGFLOW_PLACE over both. A place that the job lacks is
// an error when the run starts, except in sequential mode.

#include <tagflow/skeletons/stream/step.hpp>

#include <string>
#include <utility>

namespace tagflow {
namespace detail {

template <Skeleton Body>
class PinSkeleton : public SkeletonBase {
 public:
  static constexpr bool may_begin = true;

  PinSkeleton(Place place, Body body) : place_(std::move(place)), body_(std::move(body)) {}

  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    const NodeId first = graph.size();
    const auto output = lower<mode>(std::move(body_), graph, input);
    for (NodeId node = first; node < graph.size(); ++node) {
      graph.pin(node, graph[node].pin.value_or(place_));
    }
    return output;
  }

 private:
  Place place_;
  Body body_;
};

}  // namespace detail

/// Pins `body`, which may also be a source or a sink, to `rank`.
template <class Body>
Skeleton auto on_rank(Rank rank, Body body) {
  return detail::PinSkeleton(rank, detail::as_skeleton(std::move(body)));
}

/// Pins `body` to the first rank on the host of this name, with or without its domain.
template <class Body>
Skeleton auto on_host(std::string host, Body body) {
  return detail::PinSkeleton(std::move(host), detail::as_skeleton(std::move(body)));
}

}  // namespace tagflow
