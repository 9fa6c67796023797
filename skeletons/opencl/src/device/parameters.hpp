#pragma once

#include <tagflow/skeletons/opencl/element.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "device/api.hpp"

namespace tagflow::opencl::detail {

/// What the compiler tells of one of a kernel's parameters.
struct Parameter {
  enum class Passing : std::uint8_t { value, pointer, pointer_to_const };

  std::string name;
  Passing passing = Passing::value;
  ElementType type = ElementType::float32;
  /// 4 for a float4.
  std::size_t lanes = 1;
  bool is_in_constant_memory = false;
};

/// PoCL's headers put a prefix on every name that a built-in function has too, such as `step`.
std::string name_as_written(const std::string& name);

/// Throws std::runtime_error on one that is neither numbers nor a pointer to them.
std::vector<Parameter> parameters_of(const cl::Kernel& kernel);

}  // namespace tagflow::opencl::detail
