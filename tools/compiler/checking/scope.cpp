#include "compiler/checking/scope.hpp"

#include <algorithm>

#include "compiler/limits.hpp"
#include "compiler/reading/parser.hpp"
#include "compiler/text/diagnostic.hpp"

namespace tagflow::compiler {
namespace {

Term term_of(const Symbol& symbol, const syntax::Name& name) {
  if (symbol.kind == Symbol::Kind::constant) {
    return {.offset = known(symbol.number)};
  }
  if (symbol.kind != Symbol::Kind::param) {
    return {.variable = symbol.full_name.substr(symbol.full_name.rfind(':') + 1),
            .factor = known(1)};
  }
  if (!is_integer(symbol.type)) {
    fail(name.position, "\"{}\" is of type {}, and this needs a whole number", name.text,
         symbol.type.name);
  }
  return {.offset = {std::nullopt,
                     fmt::format("p2g::whole({}::{})", program_namespace, symbol.full_name)}};
}

}  // namespace

Identity Scope::declare(const syntax::Name& name, Symbol symbol) const {
  symbols_->declare(path_, name, std::move(symbol));
  return {path_, name.text, name.position};
}

const Symbol* Scope::find(std::string_view name, Symbol::Kind kind) const {
  return symbols_->find(path_, name, {kind});
}

const Symbol& Scope::require(const syntax::Name& name, Symbol::Kind kind,
                             std::string_view what) const {
  return symbols_->require(path_, name, {kind}, what);
}

Term Scope::term(const syntax::Expression& expression, Symbol::Kind variable) const {
  Term result = evaluate(
      expression, {variable, Symbol::Kind::param, Symbol::Kind::constant},
      variable == Symbol::Kind::age ? "age, param or constant" : "index, param or constant");
  check_range(result.factor, -limits::coordinate, "a factor", expression.position);
  check_range(result.offset, -limits::coordinate, "an offset", expression.position);
  return result;
}

Number Scope::number(const syntax::Expression& expression, std::int64_t least,
                     std::string_view what) const {
  Number result =
      evaluate(expression, {Symbol::Kind::param, Symbol::Kind::constant}, "param or constant")
          .offset;
  check_range(result, least, what, expression.position);
  return result;
}

Term Scope::evaluate(const syntax::Expression& expression, SymbolKinds kinds,
                     std::string_view what) const {
  if (expression.kind == syntax::Expression::Kind::number) {
    return {.offset = known(expression.number)};
  }
  if (expression.kind == syntax::Expression::Kind::name) {
    const syntax::Name name{expression.name, expression.position};
    return term_of(symbols_->require(path_, name, kinds, what), name);
  }
  const Term left = evaluate(expression.operands.front(), kinds, what);
  const Term right = evaluate(expression.operands.back(), kinds, what);
  return calculate(left, expression.operation, right, expression.position);
}

ElementType Scope::element_type(const syntax::Name& name) const {
  if (const Symbol* symbol = find(name.text, Symbol::Kind::type)) {
    return symbol->type;
  }
  if (std::optional<ElementType> type = built_in_type(name.text)) {
    return *std::move(type);
  }
  check_may_be_foreign(name);
  return {.name = name.text, .cpp = name.text};
}

/// A header may declare any name, so one is refused only if it looks like a slip.
void Scope::check_may_be_foreign(const syntax::Name& name) const {
  const Words plain_types{"short", "long", "unsigned", "size_t"};
  if (name.text.find("::") != std::string::npos || symbols_->cpp_mentions(name.text) ||
      std::ranges::count(plain_types, name.text) > 0) {
    return;
  }
  Words candidates = symbols_->names_from(path_, {Symbol::Kind::type});
  std::ranges::copy(built_in_type_names(), std::back_inserter(candidates));
  std::ranges::copy(keywords(), std::back_inserter(candidates));
  const std::string hint = suggestion(name.text, candidates);
  if (!symbols_->has_cpp()) {
    fail(name.position, "there is no type named \"{}\"{}", name.text, hint);
  }
  if (!hint.empty()) {
    fail(name.position, R"(there is no type named "{0}"{1} If a header has it, write "::{0}")",
         name.text, hint);
  }
}

ValueType Scope::value_type(const syntax::Variable& variable) const {
  ValueType type{.element = element_type(variable.type), .is_set = variable.is_set};
  for (const std::optional<syntax::Expression>& extent : variable.extents) {
    type.extents.push_back(extent ? Extent(number(*extent, 1, "an extent")) : std::nullopt);
  }
  if (variable.is_set) {
    type.extents.emplace_back();
  }
  if (type.element.kind == ElementType::Kind::string && !type.extents.empty()) {
    fail(variable.type.position, "a string cannot be an element; use uint8[] for each");
  }
  return type;
}

void check_range(const Number& number, std::int64_t least, std::string_view what,
                 Position position) {
  if (number.value && (*number.value < least || *number.value > limits::coordinate)) {
    fail(position, "{} must be from {} to {}, and this is {}", what, least, limits::coordinate,
         *number.value);
  }
}

}  // namespace tagflow::compiler
