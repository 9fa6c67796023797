#include "bench/dsp/made_signals.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace tagflow::bench {

std::vector<float> make_levels(std::size_t count) {
  std::mt19937 random(1);
  std::vector<float> levels(count);
  std::ranges::generate(levels, [&random] { return static_cast<std::uint8_t>(random()); });
  return levels;
}

std::vector<float> make_hiss(std::size_t count) {
  std::mt19937 random(2);
  std::vector<float> samples(count);
  std::ranges::generate(samples, [&random] {
    return static_cast<float>(static_cast<std::int32_t>(random())) / 0x1p31F;
  });
  return samples;
}

std::vector<float> make_broadcast(std::size_t count) {
  constexpr double turn = 2 * std::numbers::pi;
  // In cycles a sample. A radio that keeps one sample in five sees quarter turns, on the steepest
  // part of its demodulator's slope.
  constexpr double carrier = 0.05;
  constexpr double deviation = 0.02;
  constexpr double tone = 1.0 / 5000;
  std::vector<float> samples(count);
  for (std::size_t n = 0; n < count; ++n) {
    const auto time = static_cast<double>(n);
    const double swing = deviation / tone * std::sin(turn * tone * time);
    samples[n] = static_cast<float>(std::cos((turn * carrier * time) + swing));
  }
  return samples;
}

std::vector<std::uint8_t> make_plane(std::size_t width, std::size_t pixels) {
  std::mt19937 random(3);
  std::vector<std::uint8_t> plane(pixels);
  for (std::size_t i = 0; i < pixels; ++i) {
    const std::size_t x = i % width;
    const std::size_t y = i / width;
    const std::size_t tile = ((x + y) / 37) + (y / 23);
    plane[i] = static_cast<std::uint8_t>((tile * 71) + (x * (tile % 5)) + y + (random() % 4));
  }
  return plane;
}

}  // namespace tagflow::bench
