#pragma once

// How the parts of a program are spelled in C++. Every name that the compiler makes up starts with
// `p2g_`, and `p2g::` is the support library.

#include <string>
#include <string_view>
#include <vector>

#include "compiler/checking/program.hpp"

namespace tagflow::compiler {

/// Stands for just those bytes, whatever they are.
std::string string_literal(std::string_view text);

std::string comma_separated(const std::vector<std::string>& items);

/// The C++ namespace of a scope.
std::string namespace_of(const std::string& scope);

/// The name that is made up for something in the `role` of a "kernel", a "param" or an "element".
std::string own_name(std::string_view role, const Identity& identity);

/// The same, as it is written outside its namespace.
std::string qualified_own_name(std::string_view role, const Identity& identity);

std::string cpp_type(const ValueType& type);

/// The type of a field's elements, in any namespace. One that only C++ knows has an alias.
std::string element_of(const Field& field);

/// The type of a part of `field`, in any namespace.
std::string cpp_type(const Access& access, const Field& field);

/// The extents as arguments, with `growing` for those that grow. `owner` is for a message.
std::string cpp_extents(const ValueType& type, std::string_view growing, const Identity& owner);

/// The ages and subscripts, as in `(a + 1)[x]`.
std::string cpp_brackets(const Access& access);

}  // namespace tagflow::compiler
