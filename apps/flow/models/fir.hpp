#pragma once

#include <tagflow/skeletons/opencl/flow_model.hpp>

#include <vector>

namespace tagflow::flow_app {

/// y[n] = taps[0] x[n] + taps[1] x[n-1] + ..., from floats to floats, with a row for each channel.
///
/// A row begins with the `taps.size() - 1` samples before its block, and comes out so much shorter.
/// So blocks do not depend on each other.
opencl::FlowModel fir_model(const std::vector<double>& taps, opencl::Processor processor);

}  // namespace tagflow::flow_app
