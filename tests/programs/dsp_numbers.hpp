#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <iterator>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "support/files.hpp"

// The numbers that tagflow-dsp reads and writes.

namespace tagflow::testing {

inline std::vector<float> floats_in(const std::string& bytes) {
  REQUIRE(bytes.size() % sizeof(float) == 0);
  std::vector<float> numbers(bytes.size() / sizeof(float));
  std::ranges::copy(bytes, reinterpret_cast<char*>(numbers.data()));
  return numbers;
}

inline std::vector<float> numbers_in_text(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<double>(words), {}};
}

inline void write_floats(const std::filesystem::path& path, const std::vector<float>& numbers) {
  write_file(path, {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(float)});
}

inline std::vector<float> noise_floats(std::size_t count, float peak = 1) {
  std::mt19937 random(3);
  std::uniform_real_distribution<float> level(-peak, peak);
  std::vector<float> numbers(count);
  std::ranges::generate(numbers, [&] { return level(random); });
  return numbers;
}

/// The largest error in as many numbers as are expected, as a share of their peak.
inline double share_of_peak_missed(const std::vector<float>& found,
                                   const std::vector<float>& expected) {
  REQUIRE(found.size() >= expected.size());
  double peak = 0;
  double error = 0;
  for (std::size_t index = 0; index < expected.size(); ++index) {
    const double difference = std::abs(double{found[index]} - expected[index]);
    peak = std::max<double>(peak, std::abs(expected[index]));
    error = std::isnan(difference) ? HUGE_VAL : std::max(error, difference);
  }
  REQUIRE(peak > 0);
  return error / peak;
}

}  // namespace tagflow::testing
