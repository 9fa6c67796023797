#pragma once

#include <tagflow/graph/buffer.hpp>
#include <tagflow/skeletons/opencl/element.hpp>

#include <cstddef>
#include <span>
#include <string_view>

namespace tagflow::opencl::detail {

// Both throw std::runtime_error, naming `subject`, on a number that the type cannot hold.

Buffer to_elements(std::span<const double> numbers, ElementType type, std::string_view subject);
Buffer repeated(double number, std::size_t count, ElementType type, std::string_view subject);

}  // namespace tagflow::opencl::detail
