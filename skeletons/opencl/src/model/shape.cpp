#include <tagflow/skeletons/opencl/shape.hpp>

#include <fmt/core.h>

#include <stdexcept>

namespace tagflow::opencl {

std::size_t element_count(const Shape& shape) {
  constexpr double most_elements = 0x1p56;
  if (static_cast<double>(shape.width) * static_cast<double>(shape.height) *
          static_cast<double>(shape.depth) >
      most_elements) {
    throw std::length_error(fmt::format("an array of {} is too large", to_string(shape)));
  }
  return shape.width * shape.height * shape.depth;
}

std::string to_string(const Shape& shape) {
  if (shape.depth != 1) {
    return fmt::format("{}x{}x{}", shape.width, shape.height, shape.depth);
  }
  return shape.height != 1 ? fmt::format("{}x{}", shape.width, shape.height)
                           : std::to_string(shape.width);
}

}  // namespace tagflow::opencl
