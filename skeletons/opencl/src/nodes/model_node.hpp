#pragma once

#include <tagflow/graph/node.hpp>
#include <tagflow/skeletons/opencl/flow.hpp>

#include <memory>
#include <string>

#include "nodes/model_runner.hpp"

namespace tagflow::opencl::detail {

using tagflow::detail::Input;
using tagflow::detail::Inputs;
using tagflow::detail::Kernel;
using tagflow::detail::Node;
using tagflow::detail::OffloadingFiring;
using tagflow::detail::Outputs;

/// The node for `runner`, with no kernel or edges yet.
inline Node model_node(std::string name, const std::shared_ptr<ModelRunner>& runner) {
  const bool offloads = runner->blueprint().may_use_device();
  return {.name = std::move(name),
          .requirement = offloads ? runner : nullptr,
          .offloads = offloads,
          .may_compute = runner->blueprint().may_use_cpu()};
}

inline Input item_input(const Site& site) {
  return {.type = site.boundary.taken, .producer = site.items, .moves = site.boundary.moves};
}

}  // namespace tagflow::opencl::detail
