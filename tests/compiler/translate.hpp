#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/checking/checker.hpp"
#include "compiler/text/diagnostic.hpp"
#include "compiler/writing/cpp.hpp"
#include "compiler/writing/dot.hpp"

namespace tagflow::testing {

struct Translation {
  std::string cpp{};
  std::string dot{};
  std::vector<std::string> warnings{};
  /// Empty if the program is accepted.
  std::string error{};
};

inline Translation translate(std::string_view text, const std::string& file = "t.p2g") {
  try {
    const compiler::Source source(file, text);
    const compiler::Program program = compiler::read_program(source);
    return {to_cpp(program), to_dot(program), program.warnings};
  } catch (const compiler::CompileError& error) {
    return {.error = error.what()};
  }
}

/// Whether `text` is accepted. Throws std::logic_error unless it gives a whole program or a whole
/// diagnostic, as any bytes must.
inline bool is_accepted(std::string_view text) {
  const Translation result = translate(text);
  const std::string& error = result.error;
  const bool is_program = result.cpp.ends_with("p2g_declare);\n}\n") && result.dot.ends_with("}\n");
  const bool is_diagnostic =
      error.starts_with("t.p2g:") && error.ends_with("^\n") && std::ranges::count(error, '\n') == 3;
  if (is_program == is_diagnostic) {
    throw std::logic_error("neither a program nor a diagnostic: " + error);
  }
  return is_program;
}

inline bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace tagflow::testing
