#pragma once

// The reversible 5/3 wavelet transform, with mirrored edges, on `std::int32_t`. A picture may have
// any size, and any number of planes.
//
// The coefficients have the picture's shape. A level puts the low halves of the rows to the left
// and those of the columns on top, with the extra sample of an odd length. The next level works on
// that corner.

#include <tagflow/skeletons/opencl/meta_pipeline.hpp>

namespace tagflow::flow_app {

constexpr int most_wavelet_levels = 16;

/// A stage for each level, of which there are 1 to `most_wavelet_levels`.
opencl::MetaPipeline wavelet_pipeline(int levels, opencl::Processor processor);

/// Gives the picture back exactly.
opencl::MetaPipeline inverse_wavelet_pipeline(int levels, opencl::Processor processor);

}  // namespace tagflow::flow_app
