#pragma once

// What the workloads run on when no file is named. It is the same in every run.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "flow/arrays.hpp"

namespace tagflow::flow_app {

/// Spread evenly between -1 and 1.
std::vector<float> built_in_noise(std::uint32_t seed, std::size_t count);

/// A colour picture of bytes, with rings that narrow outwards. `centre` is a share of its sides.
AnyArray built_in_rings(double centre);

}  // namespace tagflow::flow_app
