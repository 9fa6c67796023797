#pragma once

// The parts that declarations and statements are made of. Each function reads one from the
// cursor's place, and throws CompileError if there is none.

#include <vector>

#include "compiler/reading/cursor.hpp"
#include "compiler/reading/syntax.hpp"

namespace tagflow::compiler {

syntax::Expression parse_expression(Cursor& cursor);

/// As in `int32[4] one, other[2]`, and `int32 set name`.
std::vector<syntax::Variable> parse_variables(Cursor& cursor);

/// As in `cells(a + 1)[x - 1 : x + 1]`.
syntax::Selection parse_selection(Cursor& cursor);

syntax::Literal parse_literal(Cursor& cursor);

}  // namespace tagflow::compiler
