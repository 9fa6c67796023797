#pragma once

#include "compiler/checking/program.hpp"
#include "compiler/writing/cpp_text.hpp"

namespace tagflow::compiler {

/// Defines `p2g_declare`, which gives a FieldProgram the program's fields, and its kernels with
/// their fetches and stores.
void write_wiring(const Program& program, CppText& cpp);

}  // namespace tagflow::compiler
