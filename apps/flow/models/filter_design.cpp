#include "flow/models/filter_design.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace tagflow::flow_app {

using std::numbers::pi;

bool is_stable(const Biquad& section) {
  return section.a2 < 1 && std::abs(section.a1) < 1 + section.a2;
}

std::vector<double> low_pass_taps(std::size_t count, double cutoff) {
  const double middle = static_cast<double>(count - 1) / 2;
  std::vector<double> taps(count);
  for (std::size_t tap = 0; tap < count; ++tap) {
    const double offset = static_cast<double>(tap) - middle;
    const double angle = 2 * pi * cutoff * offset;
    taps[tap] =
        offset == 0 ? 1 : std::sin(angle) / angle * (0.54 + 0.46 * std::cos(pi * offset / middle));
  }
  const double sum = std::accumulate(taps.begin(), taps.end(), 0.0);
  for (double& tap : taps) {
    tap /= sum;
  }
  return taps;
}

std::vector<Biquad> low_pass_sections(std::size_t count, double cutoff) {
  const double warped = std::tan(pi * cutoff);
  const double square = warped * warped;
  std::vector<Biquad> sections(count);
  for (std::size_t pair = 0; pair < count; ++pair) {
    const double angle = pi * static_cast<double>((2 * pair) + 1) / static_cast<double>(4 * count);
    const double damping = 2 * std::cos(angle) * warped;
    const double a0 = 1 + damping + square;
    sections[pair] = {square / a0, 2 * square / a0, square / a0, 2 * (square - 1) / a0,
                      (1 - damping + square) / a0};
  }
  return sections;
}

}  // namespace tagflow::flow_app
