#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <random>
#include <span>
#include <vector>

#include "mjpeg/flat_quantiser.hpp"
#include "mjpeg/range_expansion.hpp"
#include "support/instruction_sets.hpp"

using namespace tagflow::mjpeg;
using tagflow::testing::on_every_target;

namespace {

std::uint8_t to_sample(double level) {
  return static_cast<std::uint8_t>(std::clamp(level, 0.0, 255.0));
}

using Samples = std::array<std::uint8_t, block_area>;
using Levels = std::array<std::int16_t, block_area>;

/// The forward DCT as ITU-T T.81 defines it.
double exact_coefficient(const Samples& samples, std::size_t index) {
  const auto weight = [](std::size_t position, std::size_t frequency) {
    const auto angle =
        static_cast<double>(((2 * position) + 1) * frequency) * std::numbers::pi / 16;
    return std::cos(angle) / (frequency == 0 ? std::sqrt(8.0) : 2.0);
  };
  double sum = 0;
  for (std::size_t i = 0; i < block_area; ++i) {
    sum += (samples[i] - 128) * weight(i / 8, index / 8) * weight(i % 8, index % 8);
  }
  return sum;
}

Levels quantise(const Samples& samples, const QuantisationTable& table) {
  std::array<const std::uint8_t*, block_size> rows{};
  for (std::size_t y = 0; y < rows.size(); ++y) {
    rows[y] = &samples[y * 8];
  }
  Levels levels{};
  quantise_blocks(rows, table, levels);
  return levels;
}

/// Black, white, and then noise of those two extremes or of every level.
Samples test_block(int number, std::mt19937& random) {
  Samples samples{};
  for (std::uint8_t& sample : samples) {
    const auto noise = number % 2 == 0 ? random() : random() % 2 * 255;
    sample = static_cast<std::uint8_t>(number < 2 ? static_cast<std::size_t>(number) * 255 : noise);
  }
  return samples;
}

}  // namespace

TEST_CASE("range expansion rounds every level exactly, at any length, on every target") {
  on_every_target([] {
    for (std::size_t length = 0; length <= 300; ++length) {
      std::vector<std::uint8_t> limited(length);
      std::iota(limited.begin(), limited.end(), static_cast<std::uint8_t>(7 * length));
      // One more than is needed, which must stay as it is.
      std::vector<std::uint8_t> luma(length + 1, 42);
      std::vector<std::uint8_t> chroma = luma;
      std::vector<std::uint8_t> exact_luma = luma;
      std::vector<std::uint8_t> exact_chroma = luma;
      for (std::size_t i = 0; i < length; ++i) {
        exact_luma[i] = to_sample(std::round((limited[i] - 16) * 255.0 / 219));
        exact_chroma[i] = to_sample(128 + std::round((limited[i] - 128) * 255.0 / 224));
      }
      expand_luma(limited, luma);
      expand_chroma(limited, chroma);
      REQUIRE(luma == exact_luma);
      REQUIRE(chroma == exact_chroma);
    }
  });
}

TEST_CASE("the flat quantiser follows the exact DCT, and gives the same levels on every target") {
  std::mt19937 random(1);
  for (int number = 0; number < 200; ++number) {
    const Samples samples = test_block(number, random);
    const QuantisationTable table = flat_table(number < 100 ? 0 : number);
    const Levels levels = quantise(samples, table);
    for (std::size_t i = 0; i < block_area; ++i) {
      const double step = table[i];
      const double error = std::abs((levels[i] * step) - exact_coefficient(samples, i));
      REQUIRE(error < (step * (levels[i] == 0 ? 0.625 : 0.5)) + 0.25);
    }
    on_every_target([&] { REQUIRE(quantise(samples, table) == levels); });
  }
}

TEST_CASE("a ripple of a little over half a step falls in the dead zone") {
  Samples samples{};
  for (std::size_t i = 0; i < block_area; ++i) {
    samples[i] = (i + 1) % 4 < 2 ? 135 : 121;
  }
  REQUIRE(exact_coefficient(samples, 4) == doctest::Approx(56));
  QuantisationTable table{};
  table.fill(100);
  CHECK(quantise(samples, table)[4] == 0);
  table.fill(85);
  CHECK(quantise(samples, table)[4] == 1);
}
