#include "vision/operators/histogram.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numeric>
#include <span>

namespace tagflow::vision {

Histogram histogram_of(const media::Frame& grey) {
  // Neighbours often have one level. With a count each, they do not wait for each other.
  std::vector<Histogram> counts(4);
  const media::PlaneView pixels = grey.plane(0);
  for (int y = 0; y < pixels.height(); ++y) {
    const std::span row = pixels.row(y);
    std::size_t x = 0;
    for (; x + 4 <= row.size(); x += 4) {
      for (std::size_t lane = 0; lane < 4; ++lane) {
        ++counts[lane][row[x + lane]];
      }
    }
    for (; x < row.size(); ++x) {
      ++counts[0][row[x]];
    }
  }
  return add_histograms(counts);
}

Histogram add_histograms(const std::vector<Histogram>& parts) {
  Histogram total{};
  for (const Histogram& part : parts) {
    std::ranges::transform(total, part, total.begin(), std::plus());
  }
  return total;
}

std::uint8_t otsu_threshold(const Histogram& histogram) {
  double pixels = 0;
  double light = 0;
  for (double level = 0; const std::uint64_t count : histogram) {
    pixels += static_cast<double>(count);
    light += level++ * static_cast<double>(count);
  }
  double dark_pixels = 0;
  double dark_light = 0;
  double most_variance = 0;
  std::uint8_t best = 0;
  for (std::uint8_t level = 0; level < 255; ++level) {
    dark_pixels += static_cast<double>(histogram[level]);
    dark_light += level * static_cast<double>(histogram[level]);
    const double bright_pixels = pixels - dark_pixels;
    if (dark_pixels == 0 || bright_pixels == 0) {
      continue;
    }
    const double gap = ((light - dark_light) / bright_pixels) - (dark_light / dark_pixels);
    if (const double variance = dark_pixels * bright_pixels * gap * gap; variance > most_variance) {
      most_variance = variance;
      best = level;
    }
  }
  return best;
}

LevelTable equalising_table(const Histogram& histogram) {
  Histogram up_to{};
  std::partial_sum(histogram.begin(), histogram.end(), up_to.begin());
  const std::uint64_t darkest = *std::ranges::upper_bound(up_to, 0U);
  LevelTable table{};
  if (darkest == up_to.back()) {
    std::iota(table.begin(), table.end(), 0);
    return table;
  }
  // In floats, and with halves going to the even level, as OpenCV has it.
  const float scale = 255.0F / static_cast<float>(up_to.back() - darkest);
  std::ranges::transform(up_to, table.begin(), [&](std::uint64_t count) {
    const auto brighter_than_darkest = static_cast<float>(std::max(count, darkest) - darkest);
    return static_cast<std::uint8_t>(std::nearbyint(brighter_than_darkest * scale));
  });
  return table;
}

}  // namespace tagflow::vision
