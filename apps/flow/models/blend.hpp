#pragma once

#include <tagflow/skeletons/opencl/flow_model.hpp>

namespace tagflow::flow_app {

/// From two arrays of bytes to `first * (1 - alpha) + second * alpha`, rounded to bytes. `alpha` is
/// from 0 to 1. If their shapes differ, the result is the part that both cover.
opencl::FlowModel blend_model(double alpha, opencl::Processor processor);

}  // namespace tagflow::flow_app
