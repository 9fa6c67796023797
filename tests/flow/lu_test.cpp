#include <doctest/doctest.h>
#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "flow/bodies.hpp"
#include "flow/models/lu.hpp"

using namespace tagflow;
using namespace tagflow::flow_app;
using namespace tagflow::testing;

namespace {

struct Textbook {
  std::vector<double> factors;
  std::vector<std::int32_t> order;
};

Textbook eliminate_in_place(const std::vector<float>& matrix, std::size_t n) {
  std::vector<double> a(matrix.begin(), matrix.end());
  std::vector<std::int32_t> order(n);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t k = 0; k < n; ++k) {
    std::size_t p = k;
    for (std::size_t i = k; i < n; ++i) {
      p = std::abs(a[(i * n) + k]) > std::abs(a[(p * n) + k]) ? i : p;
    }
    std::swap(order[k], order[p]);
    for (std::size_t j = 0; j < n; ++j) {
      std::swap(a[(k * n) + j], a[(p * n) + j]);
    }
    for (std::size_t i = k + 1; i < n; ++i) {
      a[(i * n) + k] /= a[(k * n) + k];
      for (std::size_t j = k + 1; j < n; ++j) {
        a[(i * n) + j] -= a[(i * n) + k] * a[(k * n) + j];
      }
    }
  }
  return {a, order};
}

}  // namespace

TEST_CASE("the LU model gives the factors of Gaussian elimination, with and without remap") {
  for (const std::size_t side : {1U, 2U, 19U, 70U}) {
    const std::vector matrix = random_numbers<float>(side * side, -1, 1);
    const Textbook expected = eliminate_in_place(matrix, side);
    on_every_body([&](opencl::Processor processor) {
      for (const Remap remap : {Remap::on, Remap::off}) {
        const Arrays item{array_of({side, side}, matrix)};
        // The second item gets memory that the first has used.
        const Arrays found = results_of(lu_model(remap, processor), {item, item}).back();
        CHECK(elements_of<std::int32_t>(found[1]) == expected.order);
        CHECK(std::ranges::equal(
            elements_of<float>(found[0]), expected.factors,
            [](double one, double other) { return std::abs(one - other) < 5e-4; }));
      }
    });
  }
}

TEST_CASE("a column of zeros leaves a zero on the diagonal, and the first of equal pivots wins") {
  const Arrays item{array_of<float>({3, 3}, {0, 1, 1, 0, 2, 1, 0, -2, 3})};
  on_every_body([&](opencl::Processor processor) {
    const Arrays found = results_of(lu_model(Remap::on, processor), {item}).front();
    CHECK(elements_of<float>(found[0]) == std::vector<float>{0, 1, 1, 0, 2, 1, 0, -1, 4});
  });
}

TEST_CASE("the LU model refuses a matrix that is not square") {
  const Arrays item{array_of<float>({3, 2}, {1, 2, 3, 4, 5, 6})};
  for (const Remap remap : {Remap::on, Remap::off}) {
    CHECK_THROWS_AS(results_of(lu_model(remap, opencl::Processor::cpu), {item}), Error);
  }
}
