#pragma once

#include <tagflow/skeletons/opencl/device_array.hpp>

#include <cstdint>

#include "flow/checks/deviation.hpp"

// The arrays of one call have one shape.

namespace tagflow::flow_app {

using Levels = opencl::DeviceArray<std::uint8_t>;
using Coefficients = opencl::DeviceArray<std::int32_t>;

Deviation blend_deviation(const Levels& first, const Levels& second, double alpha,
                          const Levels& mixed);

/// Whether `coefficients` is the transform of `picture`, and `restored` is `picture` again. Both
/// must be exact.
Deviation wavelet_deviation(const Coefficients& picture, int levels,
                            const Coefficients& coefficients, const Coefficients& restored);

}  // namespace tagflow::flow_app
