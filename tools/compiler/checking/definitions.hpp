#pragma once

// Each function declares its subject in `scope`, and throws CompileError if it makes no sense.

#include "compiler/checking/program.hpp"
#include "compiler/checking/scope.hpp"
#include "compiler/reading/syntax.hpp"

namespace tagflow::compiler {

Struct define(const syntax::Struct& written, const Scope& scope);
Enum define(const syntax::Enum& written, const Scope& scope);
Param define(const syntax::Param& written, const Scope& scope);

/// `number` is its place among the program's fields.
Field define(const syntax::Field& written, const Scope& scope, std::size_t number);
Field define(const syntax::Channel& written, const Scope& scope, std::size_t number);

}  // namespace tagflow::compiler
