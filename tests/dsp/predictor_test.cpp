#include <doctest/doctest.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "bench/dsp/made_signals.hpp"
#include "dsp/graphs/graphs.hpp"
#include "dsp/streams.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using dsp::Direction;

namespace {

using Plane = std::vector<std::uint8_t>;

void check_there_and_back(const Plane& plane, int width) {
  const Plane residuals = outputs_of(dsp::predictor(width, Direction::forward), plane);
  CHECK(residuals.size() == plane.size());
  CHECK(residuals == outputs_of(bench::plain::predictor(width), plane));
  CHECK(outputs_of(dsp::predictor(width, Direction::inverse), residuals) == plane);
}

}  // namespace

TEST_CASE("the predictor agrees with its loop, and its inverse restores a plane of any width") {
  for (const int width : {1, 2, 3, 4, 5, 8, 9, 97, 5000}) {
    CAPTURE(width);
    const auto row = static_cast<std::size_t>(width);
    for (const std::size_t pixels : {std::size_t{0}, std::size_t{1}, row, (6 * row) + 3000}) {
      CAPTURE(pixels);
      check_there_and_back(bench::make_plane(row, pixels), width);
    }
  }
}

TEST_CASE("the predictor's inverse restores noise, and black next to white") {
  const std::vector<float> levels = bench::make_levels(20000);
  Plane plane(levels.size());
  std::ranges::transform(levels, plane.begin(),
                         [](float level) { return static_cast<std::uint8_t>(level); });
  check_there_and_back(plane, 40);
  for (std::uint8_t& pixel : plane) {
    pixel = pixel < 128 ? 0 : 255;
  }
  check_there_and_back(plane, 40);
}

TEST_CASE("away from the edges, the predictor misses nothing of a slope") {
  constexpr std::size_t side = 40;
  Plane slope(side * side);
  for (std::size_t i = 0; i < slope.size(); ++i) {
    slope[i] = static_cast<std::uint8_t>((4 * (i % side)) + (2 * (i / side)));
  }
  const Plane residuals = outputs_of(dsp::predictor(side, Direction::forward), slope);
  for (std::size_t y = 4; y < side; ++y) {
    CAPTURE(y);
    CHECK(std::ranges::count(std::span(residuals).subspan((y * side) + 4, side - 8), 128) ==
          side - 8);
  }
}

TEST_CASE("a predictor without a width is refused") {
  CHECK_THROWS_AS(dsp::predictor(0, Direction::forward), UsageError);
  CHECK_THROWS_AS(dsp::predictor(-1, Direction::inverse), UsageError);
}
