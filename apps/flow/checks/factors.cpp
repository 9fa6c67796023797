#include "flow/checks/factors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <ranges>
#include <stdexcept>

namespace tagflow::flow_app {
namespace {

double largest_magnitude(std::span<const double> numbers) {
  double largest = 0;
  for (const double number : numbers) {
    largest = worse_of(largest, std::abs(number));
  }
  return largest;
}

}  // namespace

float Factors::lower(std::size_t row, std::size_t column) const {
  if (row == column) {
    return 1;
  }
  return row > column ? packed_[(row * side()) + column] : 0;
}

float Factors::upper(std::size_t row, std::size_t column) const {
  return row <= column ? packed_[(row * side()) + column] : 0;
}

float Factors::permutation(std::size_t row, std::size_t column) const {
  return static_cast<std::size_t>(order_[row]) == column ? 1 : 0;
}

Deviation Factors::deviation_from(std::span<const double> matrix) const {
  const std::size_t n = side();
  std::vector<std::int32_t> rows(n);
  std::iota(rows.begin(), rows.end(), 0);
  double error = std::ranges::is_permutation(order_, rows) ? 0 : HUGE_VAL;
  for (std::size_t i = 0; i < n && std::isfinite(error); ++i) {
    const std::span given = row_for(i, matrix);
    std::vector<double> residual(given.begin(), given.end());
    for (std::size_t k = 0; k <= i; ++k) {
      const double multiplier = lower(i, k);
      for (std::size_t j = k; j < n; ++j) {
        residual[j] -= multiplier * packed_[(k * n) + j];
      }
    }
    error = worse_of(error, largest_magnitude(residual));
  }
  return {error == 0 ? 0 : error / largest_magnitude(matrix),
          4 * static_cast<double>(n) * std::numeric_limits<float>::epsilon(),
          "of the largest element"};
}

void Factors::require_regular(std::span<const double> matrix) const {
  if (!std::ranges::all_of(packed_, [](float element) { return std::isfinite(element); })) {
    throw std::runtime_error("the factors are too large for floats; scale the matrix down");
  }
  for (std::size_t column = 0; column < side(); ++column) {
    if (upper(column, column) == 0) {
      throw std::runtime_error(fmt::format(
          "the matrix is singular in single precision, or badly scaled: column {} has no pivot",
          column + 1));
    }
  }
  // The error of the factors is in proportion to their largest element.
  constexpr double most_growth = 1e4;
  const double limit = most_growth * largest_magnitude(matrix);
  const auto has_grown = [&](std::size_t index) {
    return std::abs(upper(index / side(), index % side())) > limit;
  };
  if (std::ranges::any_of(std::views::iota(std::size_t{0}, packed_.size()), has_grown)) {
    throw std::runtime_error(
        "partial pivoting is unstable for this matrix: U is over 10,000 times as large");
  }
  if (error_kept_by_refinement(matrix) > 0.25) {
    throw std::runtime_error(
        "the matrix is singular in single precision, or badly scaled: a pivot is no more than "
        "rounding error");
  }
}

std::span<const double> Factors::row_for(std::size_t row, std::span<const double> matrix) const {
  return matrix.subspan(static_cast<std::size_t>(order_[row]) * side(), side());
}

/// Solves L U x = P A `vector`. With exact factors, x would be `vector`.
std::vector<double> Factors::solve_back(std::span<const double> matrix,
                                        const std::vector<double>& vector) const {
  const std::size_t n = side();
  std::vector<double> x(n);
  for (std::size_t i = 0; i < n; ++i) {
    x[i] = std::inner_product(vector.begin(), vector.end(), row_for(i, matrix).begin(), 0.0);
    for (std::size_t j = 0; j < i; ++j) {
      x[i] -= lower(i, j) * x[j];
    }
  }
  for (std::size_t i = n; i-- > 0;) {
    for (std::size_t j = i + 1; j < n; ++j) {
      x[i] -= upper(i, j) * x[j];
    }
    x[i] /= upper(i, i);
  }
  return x;
}

/// The share of an error that one step of iterative refinement leaves, by the power method. It is 1
/// for a singular matrix, which cannot see an error in its null space, and near 0 for sound
/// factors. Unlike a limit on pivots, it takes no badly scaled matrix for a singular one.
double Factors::error_kept_by_refinement(std::span<const double> matrix) const {
  constexpr int settling_steps = 4;
  constexpr int measured_steps = 4;
  std::vector<double> error(side());
  // Any start will do that no ordinary null space is at right angles to.
  std::ranges::generate(error, [place = 0.0]() mutable { return std::cos(++place); });
  double kept = 1;
  for (int step = -settling_steps; step < measured_steps; ++step) {
    std::ranges::transform(error, solve_back(matrix, error), error.begin(), std::minus());
    const double size = largest_magnitude(error);
    if (size == 0 || std::isinf(size)) {
      return size;
    }
    std::ranges::transform(error, error.begin(), [size](double part) { return part / size; });
    kept *= step >= 0 ? size : 1;
  }
  return std::pow(kept, 1.0 / measured_steps);
}

}  // namespace tagflow::flow_app
