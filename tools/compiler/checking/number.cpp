#include "compiler/checking/number.hpp"

#include <limits>

#include "compiler/text/diagnostic.hpp"

namespace tagflow::compiler {
namespace {

/// Never the most negative number, which has no literal in C++ and cannot be divided by -1.
std::int64_t fold(std::int64_t left, char operation, std::int64_t right, Position position) {
  std::int64_t result = 0;
  bool overflows = false;
  if (operation == '+') {
    overflows = __builtin_add_overflow(left, right, &result);
  } else if (operation == '-') {
    overflows = __builtin_sub_overflow(left, right, &result);
  } else if (operation == '*') {
    overflows = __builtin_mul_overflow(left, right, &result);
  } else {
    result = operation == '/' ? left / right : left % right;
  }
  if (overflows || result == std::numeric_limits<std::int64_t>::min()) {
    fail(position, "this number does not fit in 64 bits");
  }
  return result;
}

/// Whether the result is just `operand`, as in `n + 0`, `n * 1` and `0 * n`.
bool decides(const Number& operand, char operation, const Number& other) {
  if (operation == '*') {
    return operand.value == 0 || other.value == 1;
  }
  return (operation == '+' || operation == '-') && other.value == 0;
}

Term scaled(const Term& term, const Number& scale, Position position) {
  return {term.variable, calculate(scale, '*', term.factor, position),
          calculate(scale, '*', term.offset, position)};
}

Term combined(const Term& left, char operation, const Term& right, Position position) {
  const bool left_varies = !left.variable.empty();
  const bool right_varies = !right.variable.empty();
  if (!left_varies && !right_varies) {
    return {.offset = calculate(left.offset, operation, right.offset, position)};
  }
  if (operation == '*' && left_varies != right_varies) {
    return left_varies ? scaled(left, right.offset, position)
                       : scaled(right, left.offset, position);
  }
  const bool has_one_variable = left_varies != right_varies || left.variable == right.variable;
  if ((operation != '+' && operation != '-') || !has_one_variable) {
    fail(position, "this must have the form k*x + c, with one variable that is not divided");
  }
  return {left_varies ? left.variable : right.variable,
          calculate(left.factor, operation, right.factor, position),
          calculate(left.offset, operation, right.offset, position)};
}

}  // namespace

Number known(std::int64_t value) {
  return {value, std::to_string(value)};
}

Number calculate(const Number& left, char operation, const Number& right, Position position) {
  if ((operation == '/' || operation == '%') && right.value == 0) {
    fail(position, "this divides by zero");
  }
  if (left.value && right.value) {
    return known(fold(*left.value, operation, *right.value, position));
  }
  if (decides(left, operation, right)) {
    return left;
  }
  if ((operation == '+' || operation == '*') && decides(right, operation, left)) {
    return right;
  }
  return {std::nullopt,
          fmt::format("p2g::calculate({}, '{}', {})", left.cpp, operation, right.cpp)};
}

Term calculate(const Term& left, char operation, const Term& right, Position position) {
  Term result = combined(left, operation, right, position);
  if (result.factor.value == 0) {
    result.variable.clear();
  }
  return result;
}

}  // namespace tagflow::compiler
