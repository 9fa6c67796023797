#pragma once

// Finds where a piece of C++ ends, and which names it uses. Strings, raw strings, character
// literals and comments are passed over; the rest is left to the C++ compiler.

#include <string_view>

#include "compiler/reading/syntax.hpp"

namespace tagflow::compiler {

/// What lies between the `%{` at `opening` and its `%}`. Throws CompileError if it has none.
syntax::Code scan_block(Position opening);

/// What lies between `start` and the next `;` outside brackets. Throws CompileError if there is
/// none.
syntax::Code scan_declaration(Position start);

/// How long the comment is that `text` starts with; 0 if none, and npos if it has no end.
std::size_t comment_length(std::string_view text);

/// How long the number is that `text` starts with, by the C++ preprocessor's generous rule.
std::size_t number_length(std::string_view text);

std::size_t word_length(std::string_view text);

}  // namespace tagflow::compiler
