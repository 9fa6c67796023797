#pragma once

#include <tagflow/skeletons/stream/step.hpp>

#include <utility>

namespace tagflow {
namespace detail {

/// A farm has no node of its own. Tags keep the ages apart, and the next serial node restores their
/// order, so all it does is make its body's nodes concurrent.
template <Skeleton Body>
class FarmSkeleton : public SkeletonBase {
 public:
  explicit FarmSkeleton(Body body) : body_(std::move(body)) {}

  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    return lower<concurrently(mode)>(std::move(body_), graph, input);
  }

 private:
  Body body_;
};

}  // namespace detail

/// Applies `body` to many items at once, on all workers of all ranks, and keeps the stream's order.
template <class Body>
Skeleton auto farm(Body body) {
  return detail::FarmSkeleton<detail::SkeletonOf<Body>>(detail::as_skeleton(std::move(body)));
}

}  // namespace tagflow
