// The FFT and the DCT, against their definitions in double precision.

#include <doctest/doctest.h>

#include <cmath>
#include <complex>
#include <limits>
#include <numbers>
#include <span>
#include <vector>

#include "bench/dsp/made_signals.hpp"
#include "dsp/graphs/graphs.hpp"
#include "dsp/streams.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using dsp::Direction;
using std::numbers::pi;
namespace plain = bench::plain;

namespace {

std::vector<float> fourier_sums(std::span<const float> input, std::size_t size,
                                Direction direction) {
  const double angle = (direction == Direction::forward ? -2 : 2) * pi / static_cast<double>(size);
  std::vector<float> sums;
  for (; input.size() >= 2 * size; input = input.subspan(2 * size)) {
    for (std::size_t k = 0; k < size; ++k) {
      std::complex<double> sum;
      for (std::size_t n = 0; n < size; ++n) {
        sum += std::complex<double>(input[2 * n], input[(2 * n) + 1]) *
               std::polar(1.0, angle * static_cast<double>(n * k));
      }
      sums.push_back(static_cast<float>(sum.real()));
      sums.push_back(static_cast<float>(sum.imag()));
    }
  }
  return sums;
}

/// Not rounded.
std::vector<float> cosine_sums(std::span<const float> input, std::size_t size,
                               Direction direction) {
  const auto factor = [size, direction](std::size_t to, std::size_t from) {
    const auto u = static_cast<double>(direction == Direction::forward ? to : from);
    const auto x = static_cast<double>(direction == Direction::forward ? from : to);
    return std::cos(pi * u * ((2 * x) + 1) / static_cast<double>(2 * size)) /
           std::sqrt(u == 0 ? 8 : 4);
  };
  const std::size_t area = size * size;
  std::vector<float> sums;
  for (; input.size() >= area; input = input.subspan(area)) {
    for (std::size_t to = 0; to < area; ++to) {
      double sum = 0;
      for (std::size_t from = 0; from < area; ++from) {
        sum += input[from] * factor(to / size, from / size) * factor(to % size, from % size);
      }
      sums.push_back(static_cast<float>(sum));
    }
  }
  return sums;
}

/// A sum that is next to a tie may be rounded either way.
void check_rounded(const std::vector<float>& outputs, const std::vector<float>& sums) {
  CHECK(largest_error(outputs, sums) <= 0.5 + (1e-6 * peak_of(sums)));
  CHECK(std::ranges::all_of(outputs, [](float output) { return output == std::floor(output); }));
}

}  // namespace

TEST_CASE("the FFT gives the sums that define it, for each whole block") {
  const std::vector<float> hiss = bench::make_hiss(4099);
  for (const Direction direction : {Direction::forward, Direction::inverse}) {
    for (const int size : {2, 4, 8, 32, 256}) {
      CAPTURE(size);
      const std::vector<float> sums = fourier_sums(hiss, static_cast<std::size_t>(size), direction);
      check_close(outputs_of(dsp::fft(size, direction), hiss), sums);
      check_close(outputs_of(plain::fft(size, direction), hiss), sums);
    }
  }
}

TEST_CASE("an FFT of any size agrees with its loop, and its inverse gives the input times that") {
  const std::vector<float> hiss = bench::make_hiss(std::size_t{1} << 18);
  for (int size = 2; size <= 65536; size *= 2) {
    CAPTURE(size);
    const std::vector<float> spectrum = outputs_of(dsp::fft(size, Direction::forward), hiss);
    check_close(spectrum, outputs_of(plain::fft(size, Direction::forward), hiss));
    std::vector<float> restored = outputs_of(dsp::fft(size, Direction::inverse), spectrum);
    for (float& sample : restored) {
      sample /= static_cast<float>(size);
    }
    check_close(restored, hiss);
  }
}

TEST_CASE("the DCT gives the sums that define it, rounded, for each whole block") {
  const std::vector<float> levels = bench::make_levels(2001);
  for (const Direction direction : {Direction::forward, Direction::inverse}) {
    for (const int size : {1, 2, 3, 8, 16}) {
      CAPTURE(size);
      check_rounded(outputs_of(dsp::dct(size, direction), levels),
                    cosine_sums(levels, static_cast<std::size_t>(size), direction));
    }
  }
}

TEST_CASE("the DCT gives the same numbers as its loop, also for large blocks") {
  const std::vector<float> levels = bench::make_levels(90001);
  for (const Direction direction : {Direction::forward, Direction::inverse}) {
    for (const int size : {1, 5, 8, 31, 64}) {
      CAPTURE(size);
      CHECK(largest_error(outputs_of(dsp::dct(size, direction), levels),
                          outputs_of(plain::dct(size, direction), levels)) == 0);
    }
  }
}

TEST_CASE("the inverse DCT restores 8x8 blocks but for rounding") {
  const std::vector<float> levels = bench::make_levels(64000);
  const auto there_and_back =
      pipeline(dsp::dct(8, Direction::forward), dsp::dct(8, Direction::inverse));
  CHECK(largest_error(outputs_of(there_and_back, levels), levels) <= 1);
}

PUBLIC_DATA_CASE("the inverse DCT of StreamIt's coefficients follows the formula") {
  const std::vector<float> coefficients = read_streamit_floats("dct/idct_input.f32");
  check_rounded(outputs_of(dsp::dct(8, Direction::inverse), coefficients),
                cosine_sums(coefficients, 8, Direction::inverse));
}

TEST_CASE("a transform of an impossible size is refused") {
  for (const int size : {std::numeric_limits<int>::min(), -4, 0, 1, 3, 96}) {
    CHECK_THROWS_AS(dsp::fft(size, Direction::forward), UsageError);
  }
  CHECK_THROWS_AS(dsp::dct(0, Direction::forward), UsageError);
  CHECK_THROWS_AS(dsp::dct(-8, Direction::inverse), UsageError);
}
