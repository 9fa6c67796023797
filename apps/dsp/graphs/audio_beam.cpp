#include <tagflow/filters.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

#include "dsp/graphs/basic_filters.hpp"
#include "dsp/graphs/graphs.hpp"

namespace tagflow::dsp {

using namespace filters;

namespace {

/// For each microphone, how many samples the sound takes to reach it from the speaker.
std::vector<double> travel_times() {
  constexpr double samples_a_metre = 16000.0 / 342;
  std::vector<double> times;
  for (int microphone = 0; microphone < beam_microphones; ++microphone) {
    const double along_the_line = 2.79 + (0.03 * microphone);
    times.push_back(std::hypot(1.5 - 1.1677, along_the_line - 2.1677, 1.0) * samples_a_metre);
  }
  return times;
}

/// Of each instant it takes one microphone's sample, and looks `lag` instants ahead, which is
/// between two of them.
SignalGraph aligner(std::size_t microphone, double lag) {
  const auto whole = static_cast<std::size_t>(lag);
  const auto fraction = static_cast<float>(lag - std::floor(lag));
  const std::size_t earlier = (whole * beam_microphones) + microphone;
  const std::size_t window = (whole + 2) * beam_microphones;
  const auto work = [=, rest = 1 - fraction](auto& in, auto& out) {
    const auto samples = in.view(window);
    out.push((samples[earlier] * rest) + (samples[earlier + beam_microphones] * fraction));
    in.skip(beam_microphones);
  };
  return simd_filter<float, float>("align", {.pop = beam_microphones, .push = 1, .peek = window},
                                   work);
}

}  // namespace

SignalGraph audio_beam() {
  const std::vector<double> times = travel_times();
  const double earliest = std::floor(std::ranges::min(times));
  std::vector<SignalGraph> branches;
  branches.reserve(times.size());
  for (std::size_t microphone = 0; microphone < times.size(); ++microphone) {
    branches.push_back(aligner(microphone, times[microphone] - earliest));
  }
  // The branches share one tape. To deal the samples out would copy each, for two multiplications.
  return pipeline(sum_of("microphones", branches), amplifier("mean", 1.0F / beam_microphones));
}

}  // namespace tagflow::dsp
