#pragma once

#include <doctest/doctest.h>
#include <tagflow/skeletons/modules/filter_module.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "bench/dsp/plain_loops.hpp"
#include "support/files.hpp"
#include "support/test_data.hpp"

namespace tagflow::testing {

inline std::vector<float> read_streamit_floats(const std::string& name) {
  const std::string bytes = read_file(test_data() / "streamit" / name);
  std::vector<float> numbers(bytes.size() / sizeof(float));
  std::memcpy(numbers.data(), bytes.data(), numbers.size() * sizeof(float));
  return numbers;
}

/// What `graph` gives for `input`, in one call.
template <class Item>
std::vector<Item> outputs_of(const filters::FilterGraph<Item, Item>& graph,
                             const std::vector<Item>& input, int workers = 2) {
  Runtime runtime(Options{.workers = workers});
  filters::FilterModule module(runtime, graph);
  const filters::Items<Item> outputs = module.call(input);
  return {outputs.begin(), outputs.end()};
}

template <class Item>
std::vector<Item> outputs_of(const bench::plain::Loop<Item>& loop, const std::vector<Item>& input) {
  std::vector<Item> outputs(input.size());
  outputs.resize(loop(input, outputs));
  return outputs;
}

/// The largest difference between two streams, which must be equally long.
inline double largest_error(std::span<const float> actual, std::span<const float> expected) {
  REQUIRE(actual.size() == expected.size());
  double largest = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const double error = std::abs(double{actual[i]} - expected[i]);
    largest =
        std::max(largest, std::isnan(error) ? std::numeric_limits<double>::infinity() : error);
  }
  return largest;
}

inline double peak_of(std::span<const float> stream) {
  return largest_error(stream, std::vector<float>(stream.size()));
}

/// Checks that the streams are equally long, and agree within 1e-5 of the expected one's peak.
inline void check_close(std::span<const float> actual, std::span<const float> expected) {
  CHECK(largest_error(actual, expected) <= 1e-5 * peak_of(expected));
}

}  // namespace tagflow::testing
