#include "sift/matching/homography.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

namespace tagflow::sift {
namespace {

using Matrix = std::array<double, 9>;

constexpr std::size_t unknowns = 8;

/// The factors of the unknowns, and then the right-hand side.
using Equation = std::array<double, unknowns + 1>;
using Equations = std::array<Equation, unknowns>;

/// Brings points near the origin and to a spread of 1. In pixels, the equations would hold numbers
/// from 1 to 10^16.
struct Normalisation {
  Normalisation(std::span<const Match> matches, Point Match::* side) {
    const auto count = static_cast<double>(matches.size());
    for (const Match& match : matches) {
      centre.x += (match.*side).x / count;
      centre.y += (match.*side).y / count;
    }
    for (const Match& match : matches) {
      const double across = (match.*side).x - centre.x;
      const double down = (match.*side).y - centre.y;
      spread += std::sqrt((across * across) + (down * down)) / count;
    }
  }

  Point operator()(Point point) const {
    return {(point.x - centre.x) / spread, (point.y - centre.y) / spread};
  }

  /// Up to a factor, as any homography.
  Matrix forwards() const { return {1, 0, -centre.x, 0, 1, -centre.y, 0, 0, spread}; }
  Matrix backwards() const { return {spread, 0, centre.x, 0, spread, centre.y, 0, 0, 1}; }

  Point centre;
  double spread = 0;
};

Matrix product(const Matrix& left, const Matrix& right) {
  Matrix result{};
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 3; ++column) {
      for (std::size_t i = 0; i < 3; ++i) {
        result[(3 * row) + column] += left[(3 * row) + i] * right[(3 * i) + column];
      }
    }
  }
  return result;
}

void add_multiple(Equation& sum, double factor, const Equation& added) {
  for (std::size_t i = 0; i < sum.size(); ++i) {
    sum[i] += factor * added[i];
  }
}

void add_to_normal_equations(Equations& normal, const Equation& observed) {
  for (std::size_t row = 0; row < unknowns; ++row) {
    add_multiple(normal[row], observed[row], observed);
  }
}

/// By Gauss and Jordan. Normal equations need no choice of pivots.
std::optional<Matrix> solve(Equations equations) {
  for (std::size_t pivot = 0; pivot < unknowns; ++pivot) {
    const Equation used = equations[pivot];
    if (!(used[pivot] > 1e-10)) {
      return std::nullopt;
    }
    for (std::size_t row = 0; row < unknowns; ++row) {
      if (row != pivot) {
        add_multiple(equations[row], -equations[row][pivot] / used[pivot], used);
      }
    }
  }
  Matrix solution{};
  for (std::size_t row = 0; row < unknowns; ++row) {
    solution[row] = equations[row].back() / equations[row][row];
  }
  solution.back() = 1;
  return solution;
}

}  // namespace

Point Homography::operator()(Point point) const noexcept {
  const auto row = [&](std::size_t first) {
    return (matrix[first] * point.x) + (matrix[first + 1] * point.y) + matrix[first + 2];
  };
  return {row(0) / row(6), row(3) / row(6)};
}

std::optional<Homography> fit_homography(std::span<const Match> matches) {
  const Normalisation first(matches, &Match::from);
  const Normalisation second(matches, &Match::to);
  Equations normal{};
  for (const Match& match : matches) {
    const auto [x, y] = first(match.from);
    const auto [u, v] = second(match.to);
    add_to_normal_equations(normal, {x, y, 1, 0, 0, 0, -u * x, -u * y, u});
    add_to_normal_equations(normal, {0, 0, 0, x, y, 1, -v * x, -v * y, v});
  }
  const std::optional<Matrix> normalised = solve(normal);
  if (!normalised) {
    return std::nullopt;
  }
  Homography homography{product(second.backwards(), product(*normalised, first.forwards()))};
  const double last = homography.matrix.back();
  for (double& element : homography.matrix) {
    element /= last;
  }
  const bool is_finite =
      std::ranges::all_of(homography.matrix, [](double element) { return std::isfinite(element); });
  return is_finite ? std::optional(homography) : std::nullopt;
}

}  // namespace tagflow::sift
