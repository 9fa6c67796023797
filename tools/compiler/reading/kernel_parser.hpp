#pragma once

#include "compiler/reading/cursor.hpp"
#include "compiler/reading/syntax.hpp"
#include "compiler/text/suggestion.hpp"

namespace tagflow::compiler {

/// Reads a label, and the statements up to the first thing that is none. Throws CompileError.
syntax::Kernel parse_kernel(Cursor& cursor);

/// The words that a statement may start with.
const Words& statement_keywords();

}  // namespace tagflow::compiler
