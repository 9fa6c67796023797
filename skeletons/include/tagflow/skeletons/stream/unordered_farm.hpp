#pragma once

#include <tagflow/skeletons/stream/farm.hpp>
#include <tagflow/skeletons/stream/pipeline.hpp>

#include <utility>

namespace tagflow {
namespace detail {

/// Numbers the items anew, in the order in which they come.
struct ArrivalSkeleton : SkeletonBase {
  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    static_assert(mode.may_renumber,
                  "tagflow: unordered_farm starts a new stream, so only a pipeline or a farm can "
                  "hold it");
    Node node = passing_node("arrival", NodeKind::serial);
    node.numbering = Numbering::by_arrival;
    node.light = true;
    return add_node<In>(graph, std::move(node), input);
  }
};

}  // namespace detail

/// A farm whose results go on as soon as they are ready, so that none waits for a slow item. They
/// form a new stream, with ages from 0, whose order differs from run to run.
template <class Body>
Skeleton auto unordered_farm(Body body) {
  return pipeline(farm(std::move(body)), detail::ArrivalSkeleton());
}

}  // namespace tagflow
