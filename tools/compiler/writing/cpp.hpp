#pragma once

#include <string>

#include "compiler/checking/program.hpp"

namespace tagflow::compiler {

/// A whole translation unit, with `main`, to be linked with tagflow::kernel_language.
std::string to_cpp(const Program& program);

}  // namespace tagflow::compiler
