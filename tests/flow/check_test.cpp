#include <doctest/doctest.h>

#include <cmath>
#include <cstdint>
#include <stdexcept>

#include "flow/bodies.hpp"
#include "flow/checks/factors.hpp"
#include "flow/checks/filter_check.hpp"
#include "flow/checks/picture_checks.hpp"
#include "flow/models/lu.hpp"

using namespace tagflow;
using namespace tagflow::flow_app;
using namespace tagflow::testing;

namespace {

bool is_tolerated(const Deviation& deviation) {
  try {
    require_tolerable(deviation);
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

bool is_judged_regular(const std::vector<double>& matrix, std::size_t side) {
  const Arrays item{array_of<float>({side, side}, {matrix.begin(), matrix.end()})};
  const Arrays found = results_of(lu_model(Remap::on, opencl::Processor::cpu), {item}).front();
  try {
    Factors(elements_of<float>(found[0]), elements_of<std::int32_t>(found[1]))
        .require_regular(matrix);
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace

TEST_CASE("a filter's check fails on a wrong sample, a NaN, or a state that was not carried") {
  using Block = opencl::DeviceArray<float>;
  const auto passes_with = [](FilterCheck check, float second_block) {
    check(Block(std::vector{1.0F}), Block(std::vector{1.0F}));
    return is_tolerated(check(Block(std::vector{0.0F}), Block(std::vector{second_block})));
  };
  for (const FilterCheck& check :
       {FilterCheck(std::vector{1.0, 0.5}), FilterCheck(std::vector{Biquad{.a1 = -0.5}})}) {
    CHECK(passes_with(check, 0.5F));
    CHECK_FALSE(passes_with(check, 0.501F));
    CHECK_FALSE(passes_with(check, 0));
    CHECK_FALSE(passes_with(check, NAN));
  }
}

TEST_CASE("the check of factors fails on a wrong element or a wrong order") {
  const auto passes_with = [](const std::vector<float>& packed,
                              const std::vector<std::int32_t>& order) {
    return is_tolerated(Factors(packed, order).deviation_from(std::vector<double>{1, 3, 2, 4}));
  };
  CHECK(passes_with({2, 4, 0.5, 1}, {1, 0}));
  CHECK_FALSE(passes_with({2, 4, 0.5, 1.0001F}, {1, 0}));
  CHECK_FALSE(passes_with({2, 4, 0.5, 1}, {0, 1}));
  CHECK_FALSE(passes_with({2, 4, 1, 0}, {1, 1}));
}

TEST_CASE("the checks of pictures fail on one wrong level") {
  const auto blends_to = [](std::uint8_t level) {
    const auto pixel = [](std::uint8_t value) { return Levels(std::vector{value}); };
    return is_tolerated(blend_deviation(pixel(10), pixel(20), 0.3, pixel(level)));
  };
  CHECK(blends_to(13));
  CHECK_FALSE(blends_to(14));

  const Coefficients picture(std::vector{10, 20});
  CHECK(is_tolerated(wavelet_deviation(picture, 1, Coefficients(std::vector{15, 10}), picture)));
  CHECK_FALSE(
      is_tolerated(wavelet_deviation(picture, 1, Coefficients(std::vector{15, 11}), picture)));
  CHECK_FALSE(is_tolerated(wavelet_deviation(picture, 1, Coefficients(std::vector{15, 10}),
                                             Coefficients(std::vector{10, 21}))));
}

TEST_CASE("a matrix with a dependent row is judged singular, and a badly scaled one is not") {
  for (const std::size_t side : {3U, 10U, 200U}) {
    for (unsigned seed = 0; seed < 5; ++seed) {
      std::vector matrix = random_numbers<double>(side * side, -1, 1, seed);
      CHECK(is_judged_regular(matrix, side));
      for (std::size_t row = 0; row < side; ++row) {
        matrix[row * side] *= 1e-12;
      }
      CHECK(is_judged_regular(matrix, side));
      for (std::size_t column = 0; column < side; ++column) {
        matrix[column] = (0.3 * matrix[side + column]) - (1.7 * matrix[(2 * side) + column]);
      }
      CHECK_FALSE(is_judged_regular(matrix, side));
    }
  }
}
