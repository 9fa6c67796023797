#include "model/expression.hpp"

#include <fmt/core.h>
#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>

namespace tagflow::opencl::detail {
namespace {

/// It also bounds the parser's recursion.
constexpr std::size_t longest_formula = 1000;

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool is_in_word(char letter) {
  return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

}  // namespace

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, is_in_word);
}

class Expression::Parser {
 public:
  Parser(Expression& expression, const VariableLookup& lookup)
      : expression_(expression), lookup_(lookup), rest_(expression.text_) {}

  void parse_all() {
    parse_sum();
    if (!skip_blanks().empty()) {
      refuse_here("an operator");
    }
  }

 private:
  void parse_sum() {
    parse_product();
    for (char sign = take_one_of("+-"); sign != 0; sign = take_one_of("+-")) {
      parse_product();
      emit(sign == '+' ? Operation::add : Operation::subtract);
    }
  }

  void parse_product() {
    parse_factor();
    for (char sign = take_one_of("*/%"); sign != 0; sign = take_one_of("*/%")) {
      parse_factor();
      const Operation division = sign == '/' ? Operation::divide : Operation::remainder;
      emit(sign == '*' ? Operation::multiply : division);
    }
  }

  void parse_factor() {
    if (take_one_of("-") != 0) {
      emit(Operation::number, 0);
      parse_factor();
      emit(Operation::subtract);
    } else if (take_one_of("(") != 0) {
      parse_sum();
      expect(")");
    } else {
      parse_word();
    }
  }

  void parse_word() {
    const std::string_view word(rest_.begin(), std::ranges::find_if_not(rest_, is_in_word));
    if (word.empty()) {
      refuse_here("a number or a name");
    }
    rest_.remove_prefix(word.size());
    if (is_digit(word.front())) {
      emit(Operation::number, to_number(word));
    } else if (word == "min" || word == "max") {
      parse_arguments();
      emit(word == "min" ? Operation::minimum : Operation::maximum);
    } else {
      emit(Operation::variable, static_cast<std::int64_t>(look_up(word)));
    }
  }

  void parse_arguments() {
    expect("(");
    parse_sum();
    expect(",");
    parse_sum();
    expect(")");
  }

  std::int64_t to_number(std::string_view word) const {
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
    if (error != std::errc() || end != word.end() || rest_.starts_with('.')) {
      expression_.refuse("takes only whole numbers of up to 18 digits");
    }
    return number;
  }

  std::size_t look_up(std::string_view name) const {
    try {
      return lookup_(name);
    } catch (const std::runtime_error& error) {
      expression_.refuse(error.what());
    }
  }

  std::string_view skip_blanks() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_;
  }

  /// Returns 0 if none of them is next.
  char take_one_of(std::string_view signs) {
    if (skip_blanks().empty() || signs.find(rest_.front()) == std::string_view::npos) {
      return 0;
    }
    const char sign = rest_.front();
    rest_.remove_prefix(1);
    return sign;
  }

  void expect(std::string_view sign) {
    if (take_one_of(sign) == 0) {
      refuse_here(fmt::format("'{}'", sign));
    }
  }

  [[noreturn]] void refuse_here(std::string_view wanted) const {
    expression_.refuse(rest_.empty() ? fmt::format("needs {} at its end", wanted)
                                     : fmt::format("needs {} before \"{}\"", wanted, rest_));
  }

  void emit(Operation operation, std::int64_t operand = 0) {
    expression_.steps_.push_back({operation, operand});
  }

  Expression& expression_;
  const VariableLookup& lookup_;
  std::string_view rest_;
};

Expression::Expression(const Formula& formula, const VariableLookup& lookup)
    : text_(formula.text()) {
  if (text_.size() > longest_formula) {
    throw std::runtime_error(fmt::format("a formula may have {} characters, and one has {}",
                                         longest_formula, text_.size()));
  }
  Parser(*this, lookup).parse_all();
}

std::size_t Expression::count(std::span<const std::int64_t> values) const {
  boost::container::small_vector<std::int64_t, 16> stack;
  for (const auto& [operation, operand] : steps_) {
    if (operation == Operation::number) {
      stack.push_back(operand);
    } else if (operation == Operation::variable) {
      stack.push_back(values[static_cast<std::size_t>(operand)]);
    } else {
      const std::int64_t right = stack.back();
      stack.pop_back();
      stack.back() = combine(operation, stack.back(), right);
    }
  }
  if (stack.back() < 0) {
    refuse(fmt::format("gives {}, and must not be negative", stack.back()));
  }
  return static_cast<std::size_t>(stack.back());
}

std::int64_t Expression::combine(Operation operation, std::int64_t left, std::int64_t right) const {
  __extension__ using Wide = __int128;
  if (right == 0 && (operation == Operation::divide || operation == Operation::remainder)) {
    refuse("divides by zero");
  }
  Wide result = left;
  switch (operation) {
    case Operation::add:
      result += right;
      break;
    case Operation::subtract:
      result -= right;
      break;
    case Operation::multiply:
      result *= right;
      break;
    case Operation::divide:
      result /= right;
      break;
    case Operation::remainder:
      result %= right;
      break;
    default:
      result = operation == Operation::minimum ? std::min(left, right) : std::max(left, right);
  }
  if (result != static_cast<std::int64_t>(result)) {
    refuse("overflows 64 bits");
  }
  return static_cast<std::int64_t>(result);
}

void Expression::refuse(std::string_view problem) const {
  throw std::runtime_error(fmt::format("the formula \"{}\" {}", text_, problem));
}

Extents::Extents(const std::vector<Formula>& formulas, const VariableLookup& lookup) {
  if (formulas.size() > 3) {
    throw std::runtime_error(fmt::format("it has {} extents, and may have 3", formulas.size()));
  }
  for (const Formula& formula : formulas) {
    expressions_.emplace_back(formula, lookup);
  }
}

Shape Extents::shape(std::span<const std::int64_t> values) const {
  std::array<std::size_t, 3> extents{1, 1, 1};
  std::ranges::transform(expressions_, extents.begin(),
                         [values](const Expression& extent) { return extent.count(values); });
  return {extents[0], extents[1], extents[2]};
}

}  // namespace tagflow::opencl::detail
