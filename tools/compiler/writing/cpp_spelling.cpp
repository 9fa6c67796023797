#include "compiler/writing/cpp_spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/text/characters.hpp"

namespace tagflow::compiler {
namespace {

std::string array_or_element(const std::string& element, std::size_t dimensions) {
  return dimensions == 0 ? element : fmt::format("p2g::Array<{}, {}>", element, dimensions);
}

std::string cpp_term(const Term& term) {
  if (term.variable.empty()) {
    return term.offset.cpp;
  }
  std::string text = term.factor.value == 1
                         ? term.variable
                         : fmt::format("{} * {}", term.factor.cpp, term.variable);
  if (term.offset.cpp.starts_with('-')) {
    text += " - " + term.offset.cpp.substr(1);
  } else if (term.offset.value != 0) {
    text += " + " + term.offset.cpp;
  }
  return text;
}

/// A width that the C++ compiler knows lets it drop checks, and vectorise.
std::string cpp_subscript(const Subscript& subscript) {
  std::string first = cpp_term(subscript.first);
  if (!subscript.width) {
    return first;
  }
  return subscript.width->value
             ? fmt::format("p2g::range<{}>({})", subscript.width->cpp, first)
             : fmt::format("p2g::Range<0>{{{}, {}}}", first, subscript.width->cpp);
}

}  // namespace

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char byte : text) {
    // Two question marks might start a trigraph.
    if (byte == '"' || byte == '\\' || (byte == '?' && literal.ends_with('?'))) {
      literal += {'\\', byte};
    } else if (is_control(byte) || static_cast<unsigned char>(byte) >= 0x80U) {
      literal += fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
    } else {
      literal += byte;
    }
  }
  return literal + '"';
}

std::string comma_separated(const std::vector<std::string>& items) {
  return fmt::format("{}", fmt::join(items, ", "));
}

std::string namespace_of(const std::string& scope) {
  std::string name = fmt::format("{}::{}", program_namespace, scope);
  name.resize(name.size() - 2);
  return name;
}

std::string own_name(std::string_view role, const Identity& identity) {
  return fmt::format("p2g_{}_{}", role, identity.name);
}

std::string qualified_own_name(std::string_view role, const Identity& identity) {
  return namespace_of(identity.scope) + "::" + own_name(role, identity);
}

std::string cpp_type(const ValueType& type) {
  return array_or_element(type.element.cpp, type.extents.size());
}

std::string element_of(const Field& field) {
  return field.type.element.kind == ElementType::Kind::foreign
             ? qualified_own_name("element", field.identity)
             : field.type.element.cpp;
}

std::string cpp_type(const Access& access, const Field& field) {
  return array_or_element(element_of(field), access.type.extents.size());
}

std::string cpp_extents(const ValueType& type, std::string_view growing, const Identity& owner) {
  std::vector<std::string> extents;
  for (const Extent& extent : type.extents) {
    if (!extent) {
      extents.emplace_back(growing);
    } else if (extent->value) {
      extents.push_back(extent->cpp);
    } else {
      extents.push_back(fmt::format("p2g::fixed_extent({}, \"{}\")", extent->cpp, owner.name));
    }
  }
  return comma_separated(extents);
}

std::string cpp_brackets(const Access& access) {
  std::string text;
  for (const Term& age : access.ages) {
    text += fmt::format("({})", cpp_term(age));
  }
  for (const Subscript& subscript : access.subscripts) {
    text += fmt::format("[{}]", cpp_subscript(subscript));
  }
  return text;
}

}  // namespace tagflow::compiler
