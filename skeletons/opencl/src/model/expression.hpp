#pragma once

#include <tagflow/skeletons/opencl/formula.hpp>
#include <tagflow/skeletons/opencl/shape.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tagflow::opencl::detail {

/// Gives a variable's place among the values, or throws std::runtime_error.
using VariableLookup = std::function<std::size_t(std::string_view name)>;

/// A Formula that has been parsed. Failures are std::runtime_errors that quote it.
class Expression {
 public:
  Expression(const Formula& formula, const VariableLookup& lookup);

  /// Also throws if the result is negative.
  std::size_t count(std::span<const std::int64_t> values) const;

 private:
  class Parser;

  enum class Operation : std::uint8_t {
    number,
    variable,
    add,
    subtract,
    multiply,
    divide,
    remainder,
    minimum,
    maximum,
  };

  struct Step {
    Operation operation = Operation::number;
    std::int64_t operand = 0;
  };

  std::int64_t combine(Operation operation, std::int64_t left, std::int64_t right) const;
  [[noreturn]] void refuse(std::string_view problem) const;

  std::string text_;
  /// In postfix order.
  std::vector<Step> steps_;
};

/// Up to three expressions, for a width, a height and a depth.
class Extents {
 public:
  Extents(const std::vector<Formula>& formulas, const VariableLookup& lookup);

  std::size_t dimensions() const noexcept { return expressions_.size(); }
  Shape shape(std::span<const std::int64_t> values) const;

 private:
  std::vector<Expression> expressions_;
};

bool is_identifier(std::string_view text);

}  // namespace tagflow::opencl::detail
