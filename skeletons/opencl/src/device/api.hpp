#pragma once

// The one place that includes OpenCL. Version 1.2 is the last that every vendor has in full.

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <concepts>
#include <stdexcept>
#include <string>

namespace tagflow::opencl::detail {

std::string describe(const cl::Error& error);

/// Calls `action`, and turns a cl::Error, which names only a function, into a sentence.
decltype(auto) calling_opencl(const std::invocable auto& action) {
  try {
    return action();
  } catch (const cl::Error& error) {
    throw std::runtime_error(describe(error));
  }
}

}  // namespace tagflow::opencl::detail
