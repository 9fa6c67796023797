#include "flow/wavelet_pictures.hpp"

#include <algorithm>
#include <cstdint>

namespace tagflow::flow_app {
namespace {

constexpr std::int32_t stored_zero = 32768;

AnyArray offset_by(const AnyArray& array, std::int32_t offset) {
  std::vector numbers = DeviceArray<std::int32_t>(converted(array, ElementType::int32)).to_vector();
  for (std::int32_t& number : numbers) {
    number += offset;
  }
  return make_array(array.shape(), std::move(numbers));
}

}  // namespace

AnyArray view_of_wavelets(const AnyArray& coefficients, int levels, int bits) {
  Shape shape = coefficients.shape();
  shape.depth = shape.depth < 3 ? 1 : 3;
  const std::span numbers = coefficients.buffer().view<std::int32_t>();
  std::vector<std::uint8_t> view(element_count(shape));
  for (std::size_t row = 0; row < shape.height * shape.depth; ++row) {
    const bool starts_low = row % shape.height <= (shape.height - 1) >> levels;
    const std::size_t lows = starts_low ? ((shape.width - 1) >> levels) + 1 : 0;
    for (std::size_t x = 0; x < shape.width; ++x) {
      const std::int32_t number = numbers[(row * shape.width) + x] >> (bits - 8);
      const std::int32_t level = x < lows ? number : 128 + (2 * number);
      view[(row * shape.width) + x] = static_cast<std::uint8_t>(std::clamp(level, 0, 255));
    }
  }
  return make_array(shape, std::move(view));
}

AnyArray stored_wavelets(const AnyArray& coefficients) {
  return converted(offset_by(coefficients, stored_zero), ElementType::uint16);
}

AnyArray wavelets_stored_in(const AnyArray& picture) {
  return offset_by(picture, -stored_zero);
}

}  // namespace tagflow::flow_app
