#pragma once

#include "compiler/checking/program.hpp"

namespace tagflow::compiler {

/// Finds the stores that need not copy their local: it may be moved, or be the target itself.
void find_last_uses(Kernel& kernel);

}  // namespace tagflow::compiler
