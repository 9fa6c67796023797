#pragma once

#include <tagflow/skeletons/opencl/meta_pipeline.hpp>

#include <cstddef>
#include <vector>

#include "flow/models/filter_design.hpp"

namespace tagflow::flow_app {

/// A block is cut into pieces of so many samples, which are filtered side by side. If all blocks
/// but the last hold whole pieces, their lengths make no difference even to the rounding.
constexpr std::size_t iir_piece_length = 128;

/// Passes a signal through `sections`, from floats to floats, with a row for each channel. An
/// init-once port takes the state from each block to the next.
///
/// Throws std::invalid_argument unless there are 1 to 16 sections, and all are stable.
opencl::MetaPipeline iir_pipeline(const std::vector<Biquad>& sections, opencl::Processor processor);

}  // namespace tagflow::flow_app
