#include <tagflow/filters.hpp>

#include <cmath>
#include <numbers>
#include <vector>

#include "dsp/graphs/basic_filters.hpp"
#include "dsp/graphs/graphs.hpp"
#include "dsp/graphs/sizes.hpp"

namespace tagflow::dsp {

using namespace filters;

namespace {

constexpr double sampling_hertz = 250e6;
constexpr double tuner_cut_off_hertz = 108e6;
constexpr std::size_t tuner_step = 5;
constexpr double peak_amplitude = 27000;
constexpr double bandwidth_hertz = 10000;
constexpr auto demodulator_gain =
    static_cast<float>(peak_amplitude * sampling_hertz / (bandwidth_hertz * std::numbers::pi));
constexpr double lowest_band_hertz = 55;
constexpr double equaliser_octaves = 5;

/// With Hamming's window.
std::vector<float> low_pass_weights(double hertz, std::size_t taps) {
  const double cut_off = 2 * std::numbers::pi * hertz / sampling_hertz;
  const double middle = static_cast<double>(taps - 1) / 2;
  return tabulate(taps, [=](double tap) {
    const double window = taps == 1 ? 1 : 0.54 - (0.46 * std::cos(std::numbers::pi * tap / middle));
    return ideal_low_pass(cut_off, tap - middle) * window;
  });
}

SignalGraph demodulator() {
  const auto work = [](auto& in, auto& out) {
    const auto product = in.peek(0) * in.peek(1);
    out.push(each_lane([](float value) { return std::atan(value); }, product) * demodulator_gain);
    in.skip(1);
  };
  return simd_filter<float, float>("demodulate", {.pop = 1, .push = 1, .peek = 2}, work);
}

SignalGraph subtractor() {
  return simd_filter<float, float>("subtract", {.pop = 2, .push = 1}, [](auto& in, auto& out) {
    const auto subtrahend = in.pop();
    out.push(in.pop() - subtrahend);
  });
}

SignalGraph band_pass(double lower_hertz, double upper_hertz, std::size_t taps) {
  return pipeline(split_join("band", duplicate(),
                             {fir("lower edge", low_pass_weights(lower_hertz, taps)),
                              fir("upper edge", low_pass_weights(upper_hertz, taps))},
                             round_robin()),
                  subtractor());
}

SignalGraph equaliser(std::size_t bands, std::size_t taps) {
  const auto count = static_cast<double>(bands);
  const auto edge = [count](double number) {
    return lowest_band_hertz * std::exp2(equaliser_octaves * number / count);
  };
  std::vector<SignalGraph> branches;
  for (std::size_t band = 0; band < bands; ++band) {
    const auto number = static_cast<double>(band);
    const double gain = 2 - (std::abs(number - ((count - 1) / 2)) / 5);
    branches.push_back(pipeline(band_pass(edge(number), edge(number + 1), taps),
                                amplifier("band gain", static_cast<float>(gain))));
  }
  return sum_of("equaliser", branches);
}

}  // namespace

SignalGraph fm_radio(int bands, int taps) {
  const std::size_t band_count = checked_size("the number of bands", bands);
  const std::size_t tap_count = checked_size("the number of taps", taps);
  return pipeline(fir("tune", low_pass_weights(tuner_cut_off_hertz, tap_count), tuner_step),
                  demodulator(), equaliser(band_count, tap_count));
}

}  // namespace tagflow::dsp
