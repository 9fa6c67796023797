#pragma once

#include <string>

#include "compiler/checking/program.hpp"

namespace tagflow::compiler {

/// Its kernels and fields, for Graphviz. A store that may be left out is dashed, and one that may
/// be final is bold.
std::string to_dot(const Program& program);

}  // namespace tagflow::compiler
