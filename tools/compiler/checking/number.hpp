#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "compiler/text/source.hpp"

namespace tagflow::compiler {

/// A whole number that is known now or, if it depends on params, when the program starts.
struct Number {
  std::optional<std::int64_t> value = 0;
  /// An expression of type std::int64_t, or a literal.
  std::string cpp = "0";

  bool operator==(const Number&) const = default;
};

Number known(std::int64_t value);

/// `operation` is one of `+ - * / %`. Throws CompileError on overflow and on division by zero.
Number calculate(const Number& left, char operation, const Number& right, Position position);

/// An age or an index: `factor * variable + offset`.
struct Term {
  /// Empty if it is fixed.
  std::string variable{};
  Number factor{};
  Number offset{};

  bool operator==(const Term&) const = default;
};

/// Also throws CompileError if the result is no Term.
Term calculate(const Term& left, char operation, const Term& right, Position position);

}  // namespace tagflow::compiler
