#pragma once

#include <vector>

#include "compiler/checking/program.hpp"
#include "compiler/writing/cpp_text.hpp"

namespace tagflow::compiler {

/// Defines what an instance of `kernel` does, under its own name: a lambda with a parameter for
/// each fetch and each target, or for a kernel that holds state, a coroutine that yields one.
void write_body(const Kernel& kernel, const std::vector<Field>& fields, CppText& cpp);

bool holds_state(const Kernel& kernel);

/// Whether the body is given a `Store`, and not the value to fill in.
bool has_choice(const Target& target, const Field& field);

}  // namespace tagflow::compiler
