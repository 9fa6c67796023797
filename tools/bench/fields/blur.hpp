#pragma once

// What blur.p2g and its peer have in common.

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <span>

namespace tagflow::bench {

inline constexpr int blur_rows = 1080;
inline constexpr int blur_columns = 1920;

inline void draw_noise(std::span<std::uint8_t> pixels) {
  std::uint32_t state = 1;
  for (std::uint8_t& pixel : pixels) {
    state = (state * 1'664'525) + 1'013'904'223;
    pixel = static_cast<std::uint8_t>(state >> 24);
  }
}

/// The 3x3 binomial filter. The picture is inverted too, so that it never comes to rest.
inline std::uint8_t blurred(auto pixel_at) {
  const auto across = [&](int row) {
    return pixel_at(row, 0) + (2 * pixel_at(row, 1)) + pixel_at(row, 2);
  };
  const auto sum = static_cast<std::uint16_t>(across(0) + (2 * across(1)) + across(2) + 8);
  return static_cast<std::uint8_t>(255 - (sum / 16));
}

/// Prints a checksum, and the seconds since `start`.
inline void report_blur(std::span<const std::uint8_t> pixels,
                        std::chrono::steady_clock::time_point start) {
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::uint32_t checksum = 0;
  for (const std::uint8_t pixel : pixels) {
    checksum = (checksum * 31) + pixel;
  }
  std::printf("%u %f\n", checksum, taken.count());
}

}  // namespace tagflow::bench
