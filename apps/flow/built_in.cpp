#include "flow/built_in.hpp"

#include <cmath>
#include <random>

namespace tagflow::flow_app {

std::vector<float> built_in_noise(std::uint32_t seed, std::size_t count) {
  // The standard fixes this generator's sequence, but not that of its distributions.
  std::mt19937 random(seed);
  std::vector<float> noise(count);
  for (float& sample : noise) {
    sample = (static_cast<float>(random() >> 8) * 0x1p-23F) - 1;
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
