#pragma once

#include "compiler/checking/program.hpp"
#include "compiler/text/source.hpp"

namespace tagflow::compiler {

/// Parses and checks a program. Throws CompileError at the first mistake that it finds.
Program read_program(const Source& source);

}  // namespace tagflow::compiler
