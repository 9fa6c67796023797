#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <stdexcept>

#include "flow/bodies.hpp"
#include "flow/models/fir.hpp"
#include "flow/models/iir.hpp"

using namespace tagflow;
using namespace tagflow::flow_app;
using namespace tagflow::testing;

namespace {

/// The difference equation of each section in turn.
std::vector<double> recursion_on(const std::vector<float>& samples,
                                 const std::vector<Biquad>& sections) {
  std::vector<double> x(2);
  x.insert(x.end(), samples.begin(), samples.end());
  for (const auto& [b0, b1, b2, a1, a2] : sections) {
    std::vector<double> y(x.size());
    for (std::size_t n = 2; n < x.size(); ++n) {
      y[n] = b0 * x[n] + b1 * x[n - 1] + b2 * x[n - 2] - a1 * y[n - 1] - a2 * y[n - 2];
    }
    x = y;
  }
  return {x.begin() + 2, x.end()};
}

std::vector<float> iir_in_blocks(const opencl::MetaPipeline& filter,
                                 const std::vector<float>& samples, std::size_t block) {
  std::vector<Arrays> items;
  for (std::size_t start = 0; start < samples.size(); start += block) {
    const std::span part =
        std::span(samples).subspan(start, std::min(block, samples.size() - start));
    items.push_back({array_of<float>({part.size()}, {part.begin(), part.end()})});
  }
  std::vector<float> filtered;
  for (const Arrays& result : results_of(filter, items)) {
    std::ranges::copy(elements_of<float>(result[0]), std::back_inserter(filtered));
  }
  return filtered;
}

std::size_t count_misses(const std::vector<float>& found, const std::vector<double>& expected,
                         double tolerance) {
  REQUIRE(found.size() == expected.size());
  std::size_t misses = 0;
  for (std::size_t index = 0; index < found.size(); ++index) {
    misses += std::abs(found[index] - expected[index]) <= tolerance ? 0U : 1U;
  }
  return misses;
}

}  // namespace

TEST_CASE("the FIR model convolves each row, however short") {
  const std::vector taps = random_numbers<double>(16, -1, 1, 7);
  for (const std::size_t width : {3U, 15U, 16U, 47U, 1000U}) {
    const std::vector samples = random_numbers<float>(2 * width, -1, 1);
    std::vector<double> expected;
    for (std::size_t n = 0; n < samples.size(); ++n) {
      if (n % width >= 15) {
        expected.push_back(std::inner_product(taps.begin(), taps.end(),
                                              std::reverse_iterator(samples.data() + n + 1), 0.0));
      }
    }
    on_every_body([&](opencl::Processor processor) {
      const auto results =
          results_of(fir_model(taps, processor), {{array_of({width, 2}, samples)}});
      CHECK(count_misses(elements_of<float>(results[0][0]), expected, 2e-6) == 0);
    });
  }
}

TEST_CASE("the IIR pipeline follows the difference equations across blocks of any length") {
  const std::vector samples = random_numbers<float>(9000, 0, 1);
  const std::vector<Biquad> mixed{
      {0.3, -0.2, 0.1, -1.2, 0.8}, {1, 0.5, 0, 0.4, 0}, {0.5, 0, -0.5, 1.1, 0.6}, {}};
  for (const std::vector<Biquad>& sections :
       {mixed, low_pass_sections(4, 0.1), low_pass_sections(4, 0.0005),
        low_pass_sections(4, 0.49)}) {
    const std::vector<double> expected = recursion_on(samples, sections);
    on_every_body([&](opencl::Processor processor) {
      for (const std::size_t block : {100U, 4321U}) {
        const auto found = iir_in_blocks(iir_pipeline(sections, processor), samples, block);
        CHECK(count_misses(found, expected, 5e-6) == 0);
      }
    });
  }
}

TEST_CASE("blocks of whole pieces do not change one bit of the IIR's result") {
  const std::vector samples = random_numbers<float>(5000, -1, 1);
  on_every_body([&](opencl::Processor processor) {
    const opencl::MetaPipeline filter = iir_pipeline(low_pass_sections(4, 0.01), processor);
    CHECK(iir_in_blocks(filter, samples, iir_piece_length) == iir_in_blocks(filter, samples, 5000));
  });
}

TEST_CASE("the designed sections have Butterworth's response") {
  for (const double frequency : {0.0, 0.05, 0.1, 0.2}) {
    const std::complex z = std::polar(1.0, -2 * std::numbers::pi * frequency);
    std::complex response(1.0);
    for (const auto& [b0, b1, b2, a1, a2] : low_pass_sections(4, 0.1)) {
      response *= (b0 + b1 * z + b2 * z * z) / (1.0 + a1 * z + a2 * z * z);
    }
    const double ratio = std::tan(std::numbers::pi * frequency) / std::tan(std::numbers::pi * 0.1);
    CHECK(std::norm(response) * (1 + std::pow(ratio, 16)) == doctest::Approx(1));
  }
}

TEST_CASE("an unstable section is refused") {
  CHECK_THROWS_AS(iir_pipeline({{1, 0, 0, -1, 0}}, opencl::Processor::cpu), std::invalid_argument);
  CHECK_THROWS_AS(iir_pipeline({{1, 0, 0, 0, 1.1}}, opencl::Processor::cpu), std::invalid_argument);
}
