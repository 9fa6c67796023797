#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "flow/checks/deviation.hpp"

namespace tagflow::flow_app {

/// The results of `lu_model`, which must outlive this. Every matrix is square, and row by row.
class Factors {
 public:
  Factors(std::span<const float> packed, std::span<const std::int32_t> order)
      : packed_(packed), order_(order) {}

  std::size_t side() const noexcept { return order_.size(); }

  // The elements of L, U and P, where P A = L U.
  float lower(std::size_t row, std::size_t column) const;
  float upper(std::size_t row, std::size_t column) const;
  float permutation(std::size_t row, std::size_t column) const;

  /// Multiplies them out, and compares that with `matrix`.
  Deviation deviation_from(std::span<const double> matrix) const;

  /// Throws std::runtime_error if they have overflowed or grown far, or if `matrix` is singular or
  /// so nearly so that their rounding hides the difference.
  void require_regular(std::span<const double> matrix) const;

 private:
  std::span<const double> row_for(std::size_t row, std::span<const double> matrix) const;
  std::vector<double> solve_back(std::span<const double> matrix,
                                 const std::vector<double>& vector) const;
  double error_kept_by_refinement(std::span<const double> matrix) const;

  std::span<const float> packed_;
  std::span<const std::int32_t> order_;
};

}  // namespace tagflow::flow_app
