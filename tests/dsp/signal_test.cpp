// The graphs that filter a signal, against their plain loops.

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "bench/dsp/made_signals.hpp"
#include "dsp/graphs/graphs.hpp"
#include "dsp/streams.hpp"

using namespace tagflow;
using namespace tagflow::testing;
namespace plain = bench::plain;

namespace {

using SizePairs = std::vector<std::pair<int, int>>;

void check_against_loop(const filters::FilterGraph<float, float>& graph,
                        const plain::Loop<float>& loop, const std::vector<float>& input,
                        int count) {
  const std::vector<float> outputs = outputs_of(graph, input);
  CHECK(outputs.size() == count);
  check_close(outputs, outputs_of(loop, input));
}

}  // namespace

TEST_CASE("the FM radio recovers the tone of a broadcast, as the plain loop does") {
  const std::vector<float> broadcast = bench::make_broadcast(52000);
  const std::vector<float> sound = outputs_of(dsp::fm_radio(10, 64), broadcast);
  check_close(sound, outputs_of(plain::fm_radio(10, 64), broadcast));

  // A cycle of the tone takes 1,000 outputs. Little of their power may lie anywhere else.
  constexpr std::size_t count = 10000;
  REQUIRE(sound.size() >= count);
  double in_phase = 0;
  double quadrature = 0;
  double power = 0;
  for (std::size_t n = 0; n < count; ++n) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(n) / 1000;
    in_phase += sound[n] * std::cos(angle) / count;
    quadrature += sound[n] * std::sin(angle) / count;
    power += std::pow(sound[n], 2) / count;
  }
  CHECK(2 * std::pow(std::hypot(in_phase, quadrature), 2) > 0.99 * power);
  // A saturated arctangent would give 221,000.
  CHECK(std::ranges::max(sound) > 20000);
  CHECK(std::ranges::min(sound) < -20000);
  CHECK(peak_of(sound) < 60000);
}

TEST_CASE("the FM radio agrees with its loop at other sizes") {
  const std::vector<float> broadcast = bench::make_broadcast(9003);
  for (const auto& sizes : SizePairs{{1, 1}, {1, 2}, {2, 4}, {3, 5}, {7, 33}, {32, 7}, {4, 256}}) {
    const auto [bands, taps] = sizes;
    CAPTURE(sizes.first);
    CAPTURE(sizes.second);
    const int tuned = ((9003 - std::max(taps, 5)) / 5) + 1;
    check_against_loop(dsp::fm_radio(bands, taps), plain::fm_radio(bands, taps), broadcast,
                       tuned - taps);
  }
}

TEST_CASE("the filter banks agree with their loops at other sizes") {
  const std::vector<float> hiss = bench::make_hiss(4001);
  for (const auto& sizes : SizePairs{{1, 1}, {1, 16}, {2, 2}, {3, 7}, {5, 33}, {16, 5}, {4, 200}}) {
    const auto [channels, taps] = sizes;
    CAPTURE(sizes.first);
    CAPTURE(sizes.second);
    const int passed = 4001 - (2 * (taps - 1));
    check_against_loop(dsp::filter_bank(channels, taps), plain::filter_bank(channels, taps), hiss,
                       passed - (passed % channels) - (taps - 1));
    check_against_loop(dsp::causal_filter_bank(channels, taps),
                       plain::causal_filter_bank(channels, taps), hiss, 4001 - (4001 % channels));
  }
}

TEST_CASE("the audio beam gives an output for each whole instant but the last 13") {
  for (const int instants : {0, 1, 13, 14, 15, 3001}) {
    CAPTURE(instants);
    const auto items = static_cast<std::size_t>(instants) * dsp::beam_microphones;
    check_against_loop(dsp::audio_beam(), plain::audio_beam(), bench::make_hiss(items),
                       std::max(0, instants - 13));
    check_against_loop(dsp::audio_beam(), plain::audio_beam(), bench::make_hiss(items + 14),
                       std::max(0, instants - 13));
  }
}

TEST_CASE("RGB to YUV follows its formulas, and leaves out part of a pixel") {
  const std::vector<float> levels = bench::make_levels(30002);
  std::vector<float> expected;
  for (std::size_t i = 0; i + 3 <= levels.size(); i += 3) {
    const double y = (0.299 * levels[i]) + (0.587 * levels[i + 1]) + (0.114 * levels[i + 2]);
    const double u = 0.492 * (levels[i + 2] - y);
    const double v = 0.877 * (levels[i] - y);
    for (const double component : {y, (u + 111.18) / 0.872, (v + 131.325) / 1.23}) {
      expected.push_back(static_cast<float>(255 * component));
    }
  }
  check_close(outputs_of(dsp::rgb_to_yuv(), levels), expected);
  check_against_loop(dsp::rgb_to_yuv(), plain::rgb_to_yuv(), levels, 30000);
}

TEST_CASE("a radio or a filter bank without bands, channels or taps is refused") {
  CHECK_THROWS_WITH_AS(dsp::fm_radio(0, 64), "the number of bands must be at least 1, not 0",
                       UsageError);
  CHECK_THROWS_AS(dsp::fm_radio(10, -1), UsageError);
  CHECK_THROWS_AS(dsp::filter_bank(-8, 128), UsageError);
  CHECK_THROWS_AS(dsp::filter_bank(8, 0), UsageError);
  CHECK_THROWS_AS(dsp::causal_filter_bank(0, 32), UsageError);
  CHECK_THROWS_AS(dsp::causal_filter_bank(8, 0), UsageError);
}
