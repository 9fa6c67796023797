#include <tagflow/filters.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "dsp/graphs/basic_filters.hpp"
#include "dsp/graphs/graphs.hpp"
#include "dsp/graphs/sizes.hpp"

namespace tagflow::dsp {

using namespace filters;

namespace {

SignalGraph decimator(std::size_t factor) {
  const auto work = [factor](auto& in, auto& out) {
    out.push(in.peek(0));
    in.skip(factor);
  };
  return simd_filter<float, float>("decimate", {.pop = factor, .push = 1}, work);
}

SignalGraph expander(std::size_t factor) {
  const auto work = [factor](auto& in, auto& out) {
    out.push(in.pop());
    for (std::size_t i = 1; i < factor; ++i) {
      out.push(0);
    }
  };
  return simd_filter<float, float>("expand", {.pop = 1, .push = factor}, work);
}

double unwindowed_weight(double cut_off, double tap, std::size_t taps) {
  return ideal_low_pass(cut_off, tap + 1 - (static_cast<double>(taps) / 2));
}

SignalGraph low_pass(double gain, double cut_off, std::size_t taps) {
  const auto weight = [=](double tap) { return gain * unwindowed_weight(cut_off, tap, taps); };
  return fir("low-pass", tabulate(taps, weight));
}

SignalGraph high_pass(double gain, double cut_off, std::size_t taps) {
  const auto weight = [=](double tap) {
    return std::pow(-1, tap) * gain * unwindowed_weight(std::numbers::pi - cut_off, tap, taps);
  };
  return fir("high-pass", tabulate(taps, weight));
}

SignalGraph band_channel(double number, std::size_t channels, std::size_t taps) {
  const auto count = static_cast<double>(channels);
  const double lower = number * std::numbers::pi / count;
  const double upper = (number + 1) * std::numbers::pi / count;
  return pipeline(
      low_pass(1, upper, taps), high_pass(1, lower, taps), decimator(channels),
      identity_filter<float>(), expander(channels),
      sum_of("band-stop", {low_pass(count, lower, taps), high_pass(count, upper, taps)}));
}

SignalGraph convolution(const std::string& name, std::vector<float> response) {
  const std::vector<float> history(response.size() - 1);
  std::ranges::reverse(response);
  return pipeline(delay_filter(history), fir(name, std::move(response)));
}

SignalGraph causal_channel(double number, std::size_t channels, std::size_t taps) {
  const auto analysis = [number](double tap) { return (33 * tap) + (10 * number) + 1; };
  const auto synthesis = [number](double tap) { return (tap + number) * (number + 1); };
  return pipeline(convolution("analyse", tabulate(taps, analysis)), decimator(channels),
                  expander(channels), convolution("synthesise", tabulate(taps, synthesis)));
}

SignalGraph bank_of(decltype(band_channel) channel, int channels, int taps) {
  const std::size_t channel_count = checked_size("the number of channels", channels);
  const std::size_t tap_count = checked_size("the number of taps", taps);
  std::vector<SignalGraph> branches;
  branches.reserve(channel_count);
  for (int number = 0; number < channels; ++number) {
    branches.push_back(channel(number, channel_count, tap_count));
  }
  return sum_of("channels", branches);
}

}  // namespace

SignalGraph filter_bank(int channels, int taps) {
  return bank_of(band_channel, channels, taps);
}

SignalGraph causal_filter_bank(int channels, int taps) {
  return bank_of(causal_channel, channels, taps);
}

}  // namespace tagflow::dsp
