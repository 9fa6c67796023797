#pragma once

// Whether arrays fit ports. All throw std::runtime_error if not.

#include <tagflow/skeletons/opencl/detail/boundary.hpp>
#include <tagflow/skeletons/opencl/flow_model.hpp>

#include <span>
#include <vector>

namespace tagflow::opencl::detail {

void check_inputs(const std::vector<InputPort>& ports, std::span<const AnyArray> arrays);

/// As far as the C++ types tell. An output is given by its name and type too.
void check_boundary(const Boundary& boundary, const std::vector<InputPort>& inputs,
                    const std::vector<InputPort>& outputs);

}  // namespace tagflow::opencl::detail
