#pragma once

#include <vector>

#include "compiler/checking/program.hpp"
#include "compiler/checking/scope.hpp"
#include "compiler/reading/syntax.hpp"

namespace tagflow::compiler {

/// Declares the kernel in `scope`, and notes in `fields` how it uses them. Throws CompileError.
Kernel check_kernel(const syntax::Kernel& written, const Scope& scope, std::vector<Field>& fields);

}  // namespace tagflow::compiler
