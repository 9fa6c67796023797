#include "compiler/reading/phrases.hpp"

#include <limits>
#include <utility>

#include "compiler/limits.hpp"
#include "compiler/text/diagnostic.hpp"

namespace tagflow::compiler {
namespace {

using syntax::Expression;

Expression operation_of(const Lexeme& sign, Expression left, Expression right) {
  Expression result{.kind = Expression::Kind::operation,
                    .position = left.position,
                    .operation = sign.text.front()};
  result.operands.push_back(std::move(left));
  result.operands.push_back(std::move(right));
  return result;
}

class ExpressionParser {
 public:
  explicit ExpressionParser(Cursor& cursor) : cursor_(cursor) {}

  Expression sum() {
    Expression result = product();
    while (cursor_.is_at("+") || cursor_.is_at("-")) {
      const Lexeme sign = cursor_.take();
      result = operation_of(sign, std::move(result), product());
    }
    return result;
  }

 private:
  Expression product() {
    Expression result = operand();
    while (cursor_.is_at("*") || cursor_.is_at("/") || cursor_.is_at("%")) {
      const Lexeme sign = cursor_.take();
      result = operation_of(sign, std::move(result), operand());
    }
    return result;
  }

  Expression operand() {
    const Position position = cursor_.next().position;
    if (++operands_ > limits::expression_operands) {
      fail(position, "this expression is longer than the limit of {} operands",
           limits::expression_operands);
    }
    if (cursor_.is_at("-")) {
      const Lexeme sign = cursor_.take();
      return operation_of(sign, {.position = position}, operand());
    }
    if (cursor_.is_at("(")) {
      return in_parentheses();
    }
    if (cursor_.next().kind == Lexeme::Kind::number) {
      return number();
    }
    return {.kind = Expression::Kind::name,
            .position = position,
            .name = cursor_.expect_qualified_name("a number or a name").text};
  }

  Expression in_parentheses() {
    const Cursor::Level level(cursor_);
    cursor_.take();
    Expression inner = sum();
    cursor_.expect(")");
    return inner;
  }

  Expression number() {
    const std::optional<std::uint64_t> value = whole_number_in(cursor_.next().text);
    if (!value || !std::in_range<std::int64_t>(*value)) {
      cursor_.fail_for_lack_of("a whole number below 2^63");
    }
    return {.position = cursor_.take().position, .number = static_cast<std::int64_t>(*value)};
  }

  Cursor& cursor_;
  std::size_t operands_ = 0;
};

void parse_extents(Cursor& cursor, syntax::Variable& variable) {
  while (cursor.is_at("[")) {
    if (variable.is_set) {
      fail(cursor.next().position, "a set has no extents");
    }
    if (variable.extents.size() == limits::dimensions) {
      fail(cursor.next().position, "this is over the limit of {} dimensions", limits::dimensions);
    }
    cursor.take();
    std::optional<Expression>& extent = variable.extents.emplace_back();
    if (!cursor.is_at("]")) {
      extent = parse_expression(cursor);
    }
    cursor.expect("]");
  }
}

syntax::Subscript parse_subscript(Cursor& cursor) {
  syntax::Subscript subscript{.first = parse_expression(cursor)};
  if (cursor.accept(":")) {
    subscript.last = parse_expression(cursor);
  }
  if (cursor.is_at(":")) {
    fail(cursor.next().position, "a range has two ends; for a stride, declare \"index x step 8\"");
  }
  cursor.expect("]");
  return subscript;
}

}  // namespace

Expression parse_expression(Cursor& cursor) {
  return ExpressionParser(cursor).sum();
}

std::vector<syntax::Variable> parse_variables(Cursor& cursor) {
  syntax::Variable shared{.type = cursor.expect_qualified_name("a type")};
  // In `int32 set;` and `int32 set age;`, that word is a name.
  const Lexeme following = cursor.after_next();
  shared.is_set =
      following.kind == Lexeme::Kind::word && following.text != "age" && cursor.accept("set");
  parse_extents(cursor, shared);
  std::vector<syntax::Variable> variables;
  do {
    if (variables.size() == limits::statements) {
      fail(cursor.next().position, "this list is over the limit of {} names", limits::statements);
    }
    syntax::Variable& variable = variables.emplace_back(shared);
    variable.name = cursor.expect_name("a name");
    parse_extents(cursor, variable);
  } while (cursor.accept(","));
  return variables;
}

syntax::Selection parse_selection(Cursor& cursor) {
  syntax::Selection selection{.field = cursor.expect_qualified_name("a field")};
  const Position start = cursor.next().position;
  while (cursor.accept("(")) {
    selection.ages.push_back(parse_expression(cursor));
    cursor.expect(")");
  }
  while (cursor.accept("[")) {
    selection.subscripts.push_back(parse_subscript(cursor));
  }
  if (cursor.is_at("(")) {
    fail(cursor.next().position, "an age comes before the indices, as in \"cells(a)[x]\"");
  }
  selection.brackets = cursor.text_since(start);
  return selection;
}

syntax::Literal parse_literal(Cursor& cursor) {
  using Kind = syntax::Literal::Kind;
  const Position position = cursor.next().position;
  if (cursor.next().kind == Lexeme::Kind::string) {
    return {Kind::string, value_of_string(cursor.take()), position};
  }
  const std::string sign = cursor.accept("-") ? "-" : "";
  if (cursor.next().kind == Lexeme::Kind::number) {
    return {Kind::number, sign + std::string(cursor.take().text), position};
  }
  if (!sign.empty()) {
    cursor.fail_for_lack_of("a number");
  }
  return {Kind::name, cursor.expect_qualified_name("a value").text, position};
}

}  // namespace tagflow::compiler
