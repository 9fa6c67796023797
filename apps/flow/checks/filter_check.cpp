#include "flow/checks/filter_check.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace tagflow::flow_app {

FilterCheck::FilterCheck(const std::vector<double>& taps) : at_rest_{{taps}}, tolerance_(1e-5) {}

// A resonance builds up the rounding of the coefficients.
FilterCheck::FilterCheck(const std::vector<Biquad>& sections) : tolerance_(1e-4) {
  for (const Biquad& section : sections) {
    at_rest_.push_back({{section.b0, section.b1, section.b2}, {section.a1, section.a2}});
  }
}

Deviation FilterCheck::operator()(const opencl::DeviceArray<float>& samples,
                                  const opencl::DeviceArray<float>& filtered) {
  const std::size_t width = filtered.shape().width;
  channels_.resize(samples.shape().height, at_rest_);
  for (std::size_t channel = 0; channel < channels_.size(); ++channel) {
    const std::span given = samples.view().first((channel + 1) * samples.shape().width).last(width);
    const std::span found = filtered.view().subspan(channel * width, width);
    std::vector<double> expected(given.begin(), given.end());
    for (Equation& equation : channels_[channel]) {
      apply(equation, expected);
    }
    for (std::size_t n = 0; n < width; ++n) {
      peak_ = std::max({peak_, std::abs(double{given[n]}), std::abs(expected[n])});
      error_ = worse_of(error_, std::abs(found[n] - expected[n]));
    }
  }
  return {error_ == 0 ? 0 : error_ / peak_, tolerance_, "of the peak"};
}

void FilterCheck::apply(Equation& equation, std::vector<double>& signal) {
  auto& [b, a, x, y] = equation;
  for (double& sample : signal) {
    x.push_back(sample);
    double sum = 0;
    for (std::size_t i = 0; i < b.size(); ++i) {
      sum += b[i] * x[x.size() - 1 - i];
    }
    for (std::size_t k = 0; k < a.size(); ++k) {
      sum -= a[k] * y[y.size() - 1 - k];
    }
    y.push_back(sum);
    sample = sum;
  }
  x.erase(x.begin(), x.end() - std::ssize(b));
  y.erase(y.begin(), y.end() - std::ssize(a));
}

}  // namespace tagflow::flow_app
