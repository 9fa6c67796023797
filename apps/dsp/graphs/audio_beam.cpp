#include <tagflow/filters.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

#include "dsp/graphs/basic_filters.hpp"
#include "dsp/graphs/graphs.hpp"

namespace tagflow::dsp {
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

/// Looks `lag` samples ahead, which is between two of them.
SignalGraph aligner(double lag) {
  const auto whole = static_cast<std::size_t>(lag);
  const auto fraction = static_cast<float>(lag - std::floor(lag));
  const auto work = [whole, fraction, rest = 1 - fraction](auto& in, auto& out) {
    const auto samples = in.window(whole + 2).last(2);
    out.push((samples[0] * rest) + (samples[1] * fraction));
    in.skip(1);
  };
  return vector_filter<float, float>("align", {.pop = 1, .push = 1, .peek = whole + 2}, work);
}

}  // namespace

SignalGraph audio_beam() {
  const std::vector<double> times = travel_times();
  const double earliest = std::floor(std::ranges::min(times));
  std::vector<SignalGraph> branches;
  branches.reserve(times.size());
  for (const double time : times) {
    branches.push_back(aligner(time - earliest));
  }
  return pipeline(split_join("microphones", round_robin(), branches, round_robin()),
                  adder("sum", beam_microphones), amplifier("mean", 1.0F / beam_microphones));
}

}  // namespace tagflow::dsp
