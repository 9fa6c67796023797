#pragma once

#include <cstddef>
#include <string>

namespace tagflow::opencl {

/// The extents of an array. The element at (x, y, z) is number `x + width * (y + height * z)`.
struct Shape {
  std::size_t width = 0;
  std::size_t height = 1;
  std::size_t depth = 1;

  bool operator==(const Shape&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(width, height, depth);
  }
};

/// Throws std::length_error if the bytes of so many elements might not be countable.
std::size_t element_count(const Shape& shape);

/// As "640x480", without the last extents that are 1.
std::string to_string(const Shape& shape);

}  // namespace tagflow::opencl
