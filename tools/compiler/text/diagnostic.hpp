#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "compiler/text/source.hpp"

namespace tagflow::compiler {

/// A mistake in a program. `what()` is a whole diagnostic.
class CompileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Three lines that are safe for a terminal: `file:line:column: severity: message`, the source's
/// line, and a caret. A column counts characters, and a tab is one.
std::string spell_diagnostic(Position position, std::string_view severity,
                             std::string_view message);

template <class... Arguments>
[[noreturn]] void fail(Position position, fmt::format_string<Arguments...> message,
                       Arguments&&... arguments) {
  throw CompileError(spell_diagnostic(position, "error",
                                      fmt::format(message, std::forward<Arguments>(arguments)...)));
}

/// As in "no ages", "1 age" and "2 ages".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace tagflow::compiler
