#include "flow/built_in.hpp"

#include <cmath>

namespace tagflow::flow_app {

std::vector<float> built_in_noise(std::uint32_t seed, std::size_t count) {
  // Each sample is a hash of its place, which vectorises. A generator would take longer than a
  // filter.
  std::vector<float> noise(count);
  for (std::uint32_t place = seed * 0x9e3779b9U; float& sample : noise) {
    std::uint32_t bits = place++ * 0x9e3779b9U;
    bits = (bits ^ (bits >> 15)) * 0x85ebca6bU;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35U;
    sample = (static_cast<float>(static_cast<std::int32_t>(bits >> 8)) * 0x1p-23F) - 1;
  }
  return noise;
}

AnyArray built_in_rings(double centre) {
  constexpr int width = 1280;
  constexpr int height = 720;
  constexpr int planes = 3;
  std::vector<std::uint8_t> levels;
  for (int plane = 0; plane < planes; ++plane) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const double radius = std::hypot(x - (centre * width), y - (centre * height));
        const double wave = std::cos((radius * radius / width) + plane);
        levels.push_back(static_cast<std::uint8_t>(std::lround(127.5 * (1 + wave))));
      }
    }
  }
  return make_array({width, height, planes}, std::move(levels));
}

}  // namespace tagflow::flow_app
