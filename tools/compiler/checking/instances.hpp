#pragma once

// The runtime's rules on which instances a kernel has, applied where a line can be shown.

#include <cstddef>
#include <vector>

#include "compiler/checking/program.hpp"

namespace tagflow::compiler {

/// Whether it has an age that no fetch gives. It must have its fetches.
bool is_source(const Kernel& kernel);

/// Whether `access` has a kernel's age on that level.
bool follows(const Access& access, std::size_t level);

/// Throws CompileError unless it is clear which instances `kernel` has.
void check_instances(const Kernel& kernel, const std::vector<Field>& fields);

}  // namespace tagflow::compiler
