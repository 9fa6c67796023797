#pragma once

// The coefficients of filters. A cutoff is a share of the sample rate, above 0 and below 0.5.

#include <cstddef>
#include <vector>

namespace tagflow::flow_app {

/// y[n] = b0 x[n] + b1 x[n-1] + b2 x[n-2] - a1 y[n-1] - a2 y[n-2]
struct Biquad {
  double b0 = 1;
  double b1 = 0;
  double b2 = 0;
  double a1 = 0;
  double a2 = 0;
};

/// Whether both poles lie inside the unit circle.
bool is_stable(const Biquad& section);

/// A sinc in a Hamming window, with a gain of 1 for a constant signal.
std::vector<double> low_pass_taps(std::size_t count, double cutoff);

/// Butterworth's low-pass filter of order `2 * count`.
std::vector<Biquad> low_pass_sections(std::size_t count, double cutoff);

}  // namespace tagflow::flow_app
