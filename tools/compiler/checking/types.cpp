#include "compiler/checking/types.hpp"

#include <algorithm>
#include <array>

#include "compiler/text/diagnostic.hpp"

namespace tagflow::compiler {
namespace {

using ElementKind = ElementType::Kind;

struct BuiltIn {
  ElementKind kind;
  std::string_view name;
  std::string_view cpp;
  std::size_t bits;
};

constexpr BuiltIn byte{ElementKind::unsigned_integer, "uint8", "std::uint8_t", 8};

constexpr std::array<BuiltIn, 13> built_ins{{
    {ElementKind::signed_integer, "int8", "std::int8_t", 8},
    {ElementKind::signed_integer, "int16", "std::int16_t", 16},
    {ElementKind::signed_integer, "int32", "std::int32_t", 32},
    {ElementKind::signed_integer, "int64", "std::int64_t", 64},
    byte,
    {ElementKind::unsigned_integer, "uint16", "std::uint16_t", 16},
    {ElementKind::unsigned_integer, "uint32", "std::uint32_t", 32},
    {ElementKind::unsigned_integer, "uint64", "std::uint64_t", 64},
    {ElementKind::real, "float32", "float", 32},
    {ElementKind::real, "float64", "double", 64},
    {ElementKind::boolean, "bool", "bool", 0},
    {ElementKind::string, "string", "std::string", 0},
    {ElementKind::signed_integer, "char", "char", 8},
}};

ElementType type_of(const BuiltIn& type) {
  return {type.kind, std::string(type.name), std::string(type.cpp), type.bits};
}

bool is_text(const ValueType& type) {
  return type.element.kind == ElementKind::string;
}

bool can_be_text(const ValueType& type) {
  return type.extents.size() == 1 && type.element.bits == 8;
}

bool may_be_equal(const Extent& one, const Extent& other) {
  return !one || !other || !one->value || !other->value || one->value == other->value;
}

bool elements_convert(const ValueType& from, const ValueType& to) {
  const auto has = [&](ElementKind kind) {
    return from.element.kind == kind || to.element.kind == kind;
  };
  // Converting an array would hide a copy of it in every instance.
  const bool one_at_a_time = from.extents.empty() || from.is_set || to.is_set;
  return from.element.name == to.element.name || has(ElementKind::foreign) ||
         (one_at_a_time && !has(ElementKind::structure));
}

bool converts(const ValueType& from, const ValueType& to) {
  if (is_text(from) || is_text(to)) {
    return can_be_text(from) || can_be_text(to);
  }
  const bool is_one_element = from.extents.empty() && to.is_set;
  return (is_one_element || std::ranges::equal(from.extents, to.extents, may_be_equal)) &&
         elements_convert(from, to);
}

}  // namespace

std::optional<ElementType> built_in_type(std::string_view name) {
  const std::string in_std = fmt::format("std::{}", name);
  for (const BuiltIn& type : built_ins) {
    const bool is_int = name == "int" && type.name == "int32";
    if (name == type.name || name == type.cpp || in_std == type.cpp || is_int) {
      return type_of(type);
    }
  }
  return std::nullopt;
}

Words built_in_type_names() {
  Words names;
  std::ranges::transform(built_ins, std::back_inserter(names), &BuiltIn::name);
  return names;
}

ElementType byte_type() {
  return type_of(byte);
}

bool is_integer(const ElementType& type) {
  return type.kind == ElementKind::signed_integer || type.kind == ElementKind::unsigned_integer;
}

std::string describe(const ValueType& type) {
  if (type.is_set) {
    return type.element.name + " set";
  }
  std::string text = type.element.name;
  for (const Extent& extent : type.extents) {
    text += extent && extent->value ? fmt::format("[{}]", *extent->value) : "[]";
  }
  return text;
}

bool needs_conversion(const ValueType& from, const ValueType& to, std::string_view action,
                      Position position) {
  if (!converts(from, to)) {
    fail(position, "cannot {}: {} does not convert to {}", action, describe(from), describe(to));
  }
  return from.element.name != to.element.name || from.extents.size() != to.extents.size();
}

}  // namespace tagflow::compiler
