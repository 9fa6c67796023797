#pragma once

#include <tagflow/skeletons/opencl/detail/boundary.hpp>
#include <tagflow/skeletons/opencl/flow_model.hpp>
#include <tagflow/skeletons/opencl/meta_pipeline.hpp>
#include <tagflow/skeletons/stream/skeleton.hpp>

#include <utility>

namespace tagflow::opencl {
namespace detail {

using tagflow::detail::Graph;
using tagflow::detail::Mode;
using tagflow::detail::Outlet;
using tagflow::detail::Wire;

/// Where a flow-model or a meta-pipeline is to be added.
struct Site {
  Graph& graph;
  Outlet items;
  Boundary boundary;
  Mode mode;
};

// These return the outlet of the results.
Outlet add_flow(const Site& site, FlowModel model);
Outlet add_flow(const Site& site, const MetaPipeline& pipeline);

template <class Description, DeviceElement... Outs>
class FlowSkeleton : public tagflow::detail::SkeletonBase {
 public:
  explicit FlowSkeleton(Description description) : description_(std::move(description)) {}

  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    static_assert(
        HoldsArrays<In>,
        "tagflow: a flow-model takes a DeviceArray or a std::vector of numbers, or a pair "
        "or tuple of those");
    if constexpr (HoldsArrays<In>) {
      const Site site{graph, input.producer, boundary_of<In, Outs...>(), mode};
      return Wire<ItemOf<Outs...>>{add_flow(site, std::move(description_))};
    } else {
      return tagflow::detail::after_mistake;
    }
  }

 private:
  Description description_;
};

}  // namespace detail

/// Applies `model` to many items at once, on the ranks that have a fitting device.
///
/// An item has an array for each input: a DeviceArray, an AnyArray or a `std::vector` of numbers; a
/// pair or a tuple of those; or a `std::vector<AnyArray>`. `Outs` are the elements of the outputs.
/// With one, the result is a DeviceArray; with more, a tuple of them; and with none, a
/// `std::vector<AnyArray>`. Starting the run throws Error if any of this does not fit.
template <DeviceElement... Outs>
Skeleton auto flow(FlowModel model) {
  return detail::FlowSkeleton<FlowModel, Outs...>(std::move(model));
}

/// The same, with entrances for inputs and exits for outputs. One with feedback holds state, and so
/// cannot be inside a farm or another concurrent body.
template <DeviceElement... Outs>
Skeleton auto flow(MetaPipeline pipeline) {
  return detail::FlowSkeleton<MetaPipeline, Outs...>(std::move(pipeline));
}

}  // namespace tagflow::opencl
