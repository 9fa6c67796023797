#include "flow/arrays.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <limits>
#include <span>

namespace tagflow::flow_app {
namespace {

template <opencl::DeviceElement T>
T nearest(double number) {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::integral<T>) {
    if (number >= static_cast<double>(Limits::max())) {
      return Limits::max();
    }
    number = std::isnan(number) ? 0
                                : std::max(number + std::copysign(0.5, number),
                                           static_cast<double>(Limits::min()));
  }
  return static_cast<T>(number);
}

}  // namespace

AnyArray converted(const AnyArray& array, ElementType type) {
  if (array.type() == type) {
    return array;
  }
  Buffer result(array.size() * element_bytes(type));
  // By way of doubles, ten types need twenty loops and not a hundred.
  std::array<double, 1024> room{};
  for (std::size_t start = 0; start < array.size(); start += room.size()) {
    const std::span part = std::span(room).first(std::min(room.size(), array.size() - start));
    visit_element(array.type(), [&]<class T>(T /*element*/) {
      std::ranges::transform(array.buffer().view<T>().subspan(start, part.size()), part.begin(),
                             [](T element) { return static_cast<double>(element); });
    });
    visit_element(type, [&]<class T>(T /*element*/) {
      std::ranges::transform(part, &result.edit<T>()[start],
                             [](double number) { return nearest<T>(number); });
    });
  }
  return {type, array.shape(), std::move(result)};
}

AnyArray transposed(const AnyArray& array) {
  const std::size_t width = array.shape().width;
  const std::size_t height = array.shape().height;
  if (width == 1 || height == 1) {
    return reshaped(array, {height, width});
  }
  Buffer result(array.byte_size());
  visit_element(array.type(), [&]<class T>(T /*element*/) {
    const std::span from = array.buffer().view<T>();
    const std::span to = result.edit<T>();
    for (std::size_t y = 0; y < height; ++y) {
      for (std::size_t x = 0; x < width; ++x) {
        to[(x * height) + y] = from[(y * width) + x];
      }
    }
  });
  return {array.type(), {height, width}, std::move(result)};
}

AnyArray reshaped(const AnyArray& array, const Shape& shape) {
  return {array.type(), shape,
          array.buffer().slice(0, element_count(shape) * element_bytes(array.type()))};
}

}  // namespace tagflow::flow_app
