#include <doctest/doctest.h>

#include <cmath>
#include <cstdint>

#include "flow/bodies.hpp"
#include "flow/models/blend.hpp"
#include "flow/models/wavelet.hpp"

using namespace tagflow;
using namespace tagflow::flow_app;
using namespace tagflow::testing;

namespace {

/// Lifts in place on a mirrored line, and then sorts by parity.
void lift_line(std::int32_t* first, std::size_t count, std::size_t step) {
  std::vector<std::int32_t> x(count);
  for (std::size_t i = 0; i < count; ++i) {
    x[i] = first[i * step];
  }
  const auto around = [&](std::size_t i) {
    return x[i == 0 ? 1 : i - 1] + x[i + 1 == count ? i - 1 : i + 1];
  };
  for (std::size_t i = 1; i < count; i += 2) {
    x[i] -= static_cast<std::int32_t>(std::floor(around(i) / 2.0));
  }
  for (std::size_t i = 0; i < count && count > 1; i += 2) {
    x[i] += static_cast<std::int32_t>(std::floor((around(i) + 2) / 4.0));
  }
  for (std::size_t i = 0; i < count; ++i) {
    first[(i / 2 + (i % 2) * ((count + 1) / 2)) * step] = x[i];
  }
}

std::vector<std::int32_t> lifted(std::vector<std::int32_t> picture, const opencl::Shape& shape,
                                 int levels) {
  for (std::size_t z = 0; z < shape.depth; ++z) {
    std::int32_t* plane = &picture[z * shape.width * shape.height];
    opencl::Shape corner = shape;
    for (int level = 0; level < levels; ++level) {
      for (std::size_t y = 0; y < corner.height; ++y) {
        lift_line(plane + (y * shape.width), corner.width, 1);
      }
      for (std::size_t x = 0; x < corner.width; ++x) {
        lift_line(plane + x, corner.height, shape.width);
      }
      corner = {(corner.width + 1) / 2, (corner.height + 1) / 2};
    }
  }
  return picture;
}

}  // namespace

TEST_CASE("the wavelet stages lift as a plain loop does, and the inverse restores any picture") {
  for (const opencl::Shape& shape :
       {opencl::Shape{1, 1}, {2, 1}, {1, 7}, {3, 2, 3}, {19, 19}, {64, 32}, {141, 37, 3}}) {
    INFO(opencl::to_string(shape));
    const std::vector picture = random_numbers<std::int32_t>(element_count(shape), 0, 256);
    const std::vector expected = lifted(picture, shape, 4);
    on_every_body([&](opencl::Processor processor) {
      const auto found = results_of(wavelet_pipeline(4, processor), {{array_of(shape, picture)}});
      CHECK(elements_of<std::int32_t>(found[0][0]) == expected);
      const auto restored = results_of(inverse_wavelet_pipeline(4, processor), found);
      CHECK(elements_of<std::int32_t>(restored[0][0]) == picture);
    });
  }
}

TEST_CASE("the blend model gives the nearest level, in the part that both pictures cover") {
  const std::vector first = random_numbers<std::uint8_t>(std::size_t{71} * 6 * 3, 0, 256, 1);
  const std::vector second = random_numbers<std::uint8_t>(std::size_t{80} * 5 * 3, 0, 256, 2);
  const Arrays item{array_of({71, 6, 3}, first), array_of({80, 5, 3}, second)};
  for (const double alpha : {0.0, 0.375, 1.0}) {
    std::vector<std::uint8_t> expected;
    for (std::size_t row = 0; row < 15; ++row) {
      for (std::size_t x = 0; x < 71; ++x) {
        const double level =
            (first[((row + row / 5) * 71) + x] * (1 - alpha)) + (second[(row * 80) + x] * alpha);
        expected.push_back(static_cast<std::uint8_t>(std::lround(level)));
      }
    }
    on_every_body([&](opencl::Processor processor) {
      const auto found = results_of(blend_model(alpha, processor), {item});
      CHECK(elements_of<std::uint8_t>(found[0][0]) == expected);
    });
  }
}
