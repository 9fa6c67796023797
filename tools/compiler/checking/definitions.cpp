#include "compiler/checking/definitions.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <set>

#include "compiler/limits.hpp"
#include "compiler/reading/lexer.hpp"
#include "compiler/text/diagnostic.hpp"

namespace tagflow::compiler {
namespace {

Identity declare_type(const syntax::Name& name, ElementType::Kind kind, const Scope& scope) {
  if (built_in_type(name.text)) {
    fail(name.position, "\"{}\" is already a type of the language", name.text);
  }
  const std::string full = scope.full_name(name);
  const ElementType type{kind, full, fmt::format("{}::{}", program_namespace, full)};
  return scope.declare(name, {.kind = Symbol::Kind::type, .type = type});
}

/// The type of a field or a member, which are copied as bytes.
ValueType plain_type(const syntax::Variable& variable, const Scope& scope) {
  ValueType type = scope.value_type(variable);
  if (type.element.kind == ElementType::Kind::string) {
    fail(variable.type.position, "only a local or a param can be a string; use an array of uint8");
  }
  return type;
}

Member member_of(const syntax::Variable& written, const Scope& scope) {
  check_cpp_name(written.name);
  const ValueType type = plain_type(written, scope);
  if (!std::ranges::all_of(type.extents, [](auto& extent) { return extent && extent->value; })) {
    fail(written.name.position, "a member's extents must be fixed, and cannot depend on params");
  }
  return {{.name = written.name.text, .position = written.name.position}, type};
}

std::optional<std::string> integer_literal(std::string_view text, const ElementType& type) {
  const bool is_negative = text.starts_with('-');
  const std::optional<std::uint64_t> size = whole_number_in(text.substr(is_negative ? 1 : 0));
  const std::uint64_t all_ones = std::numeric_limits<std::uint64_t>::max() >> (64 - type.bits);
  if (type.kind == ElementType::Kind::unsigned_integer) {
    return size && *size <= all_ones && !is_negative ? std::optional(fmt::format("{}U", *size))
                                                     : std::nullopt;
  }
  const std::uint64_t largest = all_ones / 2;
  if (size == largest + 1 && is_negative) {
    return fmt::format("-{} - 1", largest);
  }
  return size && *size <= largest
             ? std::optional(fmt::format("{}{}", is_negative ? "-" : "", *size))
             : std::nullopt;
}

template <class Real>
std::optional<std::string> real_literal(std::string_view text, std::string_view suffix) {
  Real value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return fmt::format("{:#}{}", value, suffix);
}

std::optional<std::string> value_for(const ElementType& type, const syntax::Literal& literal) {
  using enum syntax::Literal::Kind;
  if (type.kind == ElementType::Kind::string) {
    return literal.kind == string ? std::optional(literal.text) : std::nullopt;
  }
  if (type.kind == ElementType::Kind::boolean) {
    const bool fits = literal.kind == name && (literal.text == "true" || literal.text == "false");
    return fits ? std::optional(literal.text) : std::nullopt;
  }
  if (literal.kind != number) {
    return std::nullopt;
  }
  if (is_integer(type)) {
    return integer_literal(literal.text, type);
  }
  return type.bits == 32 ? real_literal<float>(literal.text, "F")
                         : real_literal<double>(literal.text, "");
}

ElementType param_type(const syntax::Name& name) {
  std::optional<ElementType> type = built_in_type(name.text);
  if (!type || type->name == "char") {
    fail(name.position, "a param has one of the ten number types, bool or string{}",
         suggestion(name.text, built_in_type_names()));
  }
  return *std::move(type);
}

Channel file_at(const syntax::Literal& path, const Scope& scope) {
  if (path.kind == syntax::Literal::Kind::string) {
    return {.path = path.text};
  }
  const Symbol& param = scope.require({path.text, path.position}, Symbol::Kind::param, "param");
  if (param.type.kind != ElementType::Kind::string) {
    fail(path.position, "\"{}\" is of type {}, and a path is a string", path.text, param.type.name);
  }
  return {.path = param.full_name, .path_is_param = true};
}

Identity declare_field(const syntax::Name& name, const Scope& scope, std::size_t number) {
  return scope.declare(name,
                       {.kind = Symbol::Kind::field, .number = static_cast<std::int64_t>(number)});
}

}  // namespace

Struct define(const syntax::Struct& written, const Scope& scope) {
  Struct result;
  std::set<std::string_view> names;
  for (const syntax::Variable& member : written.members) {
    result.members.push_back(member_of(member, scope));
    if (!names.insert(member.name.text).second) {
      fail(member.name.position, "\"{}\" is already a member", member.name.text);
    }
  }
  result.identity = declare_type(written.name, ElementType::Kind::structure, scope);
  return result;
}

Enum define(const syntax::Enum& written, const Scope& scope) {
  Enum result{.identity = {.scope = scope.path(), .position = written.name.position}};
  if (!written.name.text.empty()) {
    result.identity = declare_type(written.name, ElementType::Kind::enumeration, scope);
  }
  std::int64_t following = 0;
  for (const auto& [name, expression] : written.constants) {
    const Number number = expression ? scope.number(*expression, -limits::coordinate, "a constant")
                                     : known(following);
    if (!number.value) {
      fail(name.position, "a constant cannot depend on params");
    }
    check_range(number, -limits::coordinate, "a constant", name.position);
    const Symbol symbol{.kind = Symbol::Kind::constant, .number = *number.value};
    result.constants.push_back({scope.declare(name, symbol), symbol.number});
    following = symbol.number + 1;
  }
  return result;
}

Param define(const syntax::Param& written, const Scope& scope) {
  Param result{.type = param_type(written.type), .help = written.help};
  result.identity = scope.declare(written.name, {.kind = Symbol::Kind::param, .type = result.type});
  const std::string flag = full_name(result.identity);
  if (flag == "help" || flag == "version" || flag.starts_with('_')) {
    fail(written.name.position, "\"{}\" cannot be a flag of the program's own", flag);
  }
  if (written.value) {
    result.value = value_for(result.type, *written.value);
    if (!result.value) {
      fail(written.value->position, "this is no value of type {}", result.type.name);
    }
  }
  return result;
}

Field define(const syntax::Field& written, const Scope& scope, std::size_t number) {
  return {.identity = declare_field(written.variable.name, scope, number),
          .type = plain_type(written.variable, scope),
          .ages = written.ageing == syntax::Ageing::none ? 0U : 1U,
          .ageing = written.ageing};
}

Field define(const syntax::Channel& written, const Scope& scope, std::size_t number) {
  const bool is_file = written.kind == syntax::Channel::Kind::file;
  return {.identity = declare_field(written.name, scope, number),
          .channel = is_file ? file_at(written.path, scope) : Channel{.kind = written.kind}};
}

}  // namespace tagflow::compiler
