#pragma once

#include "compiler/reading/syntax.hpp"
#include "compiler/text/source.hpp"
#include "compiler/text/suggestion.hpp"

namespace tagflow::compiler {

/// The result points into `source`. Throws CompileError at the first mistake.
syntax::Declarations parse(const Source& source);

/// The words that a declaration or a statement may start with.
const Words& keywords();

}  // namespace tagflow::compiler
