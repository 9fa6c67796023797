#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "compiler/reading/syntax.hpp"
#include "compiler/text/source.hpp"

namespace tagflow::compiler {

/// C++ that is being written. It indents, and adds the `#line`s that make the C++ compiler and the
/// runtime speak of the source's lines.
class CppText {
 public:
  /// The next line comes from `position`.
  CppText& at(Position position);

  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    add_line(fmt::format(format, std::forward<Arguments>(arguments)...));
  }

  /// A line, after which the others are indented further.
  template <class... Arguments>
  void open(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    line(format, std::forward<Arguments>(arguments)...);
    indent();
  }

  void close(std::string_view text);
  void indent() { ++depth_; }
  void outdent() { --depth_; }
  void blank();

  /// The user's own C++, at the lines and columns that it has in the source.
  void code(const syntax::Code& code);

  /// Makes `name` the open namespace; with an empty one, none is.
  void enter_namespace(const std::string& name);

  std::string text() && { return std::move(text_); }

 private:
  void add_line(std::string_view line);
  void append(std::string_view lines);

  std::string text_;
  std::size_t depth_ = 0;
  /// The source's line that the C++ compiler takes the next one for, once it has been told of any.
  std::optional<std::size_t> next_line_;
  std::string namespace_;
};

}  // namespace tagflow::compiler
