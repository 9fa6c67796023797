#include "flow/checks/picture_checks.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <valarray>

namespace tagflow::flow_app {
namespace {

void transform_line(std::valarray<double>& picture, const std::slice& line) {
  const std::valarray<double> x = picture[line];
  const std::size_t last = x.size() - 1;
  if (last == 0) {
    return;
  }
  const auto before = [](std::size_t n) { return n == 0 ? 1 : n - 1; };
  const auto after = [last](std::size_t n) { return n == last ? last - 1 : n + 1; };
  const auto high = [&](std::size_t n) { return x[n] - std::floor((x[n - 1] + x[after(n)]) / 2); };
  std::valarray<double> halves(x.size());
  for (std::size_t n = 0; n <= last; n += 2) {
    halves[n / 2] = x[n] + std::floor((high(before(n)) + high(after(n)) + 2) / 4);
  }
  for (std::size_t n = 1; n <= last; n += 2) {
    halves[(last / 2) + 1 + (n / 2)] = high(n);
  }
  picture[line] = halves;
}

void transform_plane(std::valarray<double>& picture, const opencl::Shape& shape, std::size_t plane,
                     int levels) {
  const std::size_t start = plane * shape.width * shape.height;
  for (int level = 0; level < levels; ++level) {
    const std::size_t width = ((shape.width - 1) >> level) + 1;
    const std::size_t height = ((shape.height - 1) >> level) + 1;
    for (std::size_t row = 0; row < height; ++row) {
      transform_line(picture, {start + (row * shape.width), width, 1});
    }
    for (std::size_t column = 0; column < width; ++column) {
      transform_line(picture, {start + column, height, shape.width});
    }
  }
}

}  // namespace

Deviation blend_deviation(const Levels& first, const Levels& second, double alpha,
                          const Levels& mixed) {
  const std::span from = first.view();
  const std::span to = second.view();
  double error = 0;
  for (std::size_t index = 0; const std::uint8_t level : mixed.view()) {
    error = worse_of(error, std::abs((from[index] * (1 - alpha)) + (to[index] * alpha) - level));
    ++index;
  }
  // Rounding to a byte costs half a level.
  return {error, 0.501, "levels"};
}

Deviation wavelet_deviation(const Coefficients& picture, int levels,
                            const Coefficients& coefficients, const Coefficients& restored) {
  const std::span given = picture.view();
  std::valarray<double> expected(given.size());
  std::ranges::copy(given, std::begin(expected));
  for (std::size_t plane = 0; plane < picture.shape().depth; ++plane) {
    transform_plane(expected, picture.shape(), plane, levels);
  }
  const std::span found = coefficients.view();
  const std::span returned = restored.view();
  double error = 0;
  for (std::size_t index = 0; index < given.size(); ++index) {
    error = worse_of(error, std::abs(found[index] - expected[index]));
    error = worse_of(error, std::abs(static_cast<double>(returned[index]) - given[index]));
  }
  return {error, 0, "levels"};
}

}  // namespace tagflow::flow_app
