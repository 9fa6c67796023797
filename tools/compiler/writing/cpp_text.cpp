#include "compiler/writing/cpp_text.hpp"

#include <algorithm>

#include "compiler/text/characters.hpp"
#include "compiler/writing/cpp_spelling.hpp"

namespace tagflow::compiler {

CppText& CppText::at(Position position) {
  if (!next_line_) {
    append(fmt::format("#line {} {}", position.line(), string_literal(position.source->name())));
  } else if (next_line_ != position.line()) {
    append(fmt::format("#line {}", position.line()));
  }
  next_line_ = position.line();
  return *this;
}

void CppText::close(std::string_view text) {
  outdent();
  add_line(text);
}

void CppText::blank() {
  if (!text_.ends_with("\n\n")) {
    append("");
  }
}

void CppText::code(const syntax::Code& code) {
  std::string_view text = code.text;
  while (!text.empty() && is_space(text.back())) {
    text.remove_suffix(1);
  }
  const auto blanks = std::ranges::find_if_not(text, is_space) - text.begin();
  text.remove_prefix(static_cast<std::size_t>(blanks));
  const Position start{code.position.source,
                       code.position.offset + static_cast<std::size_t>(blanks)};
  // Many blocks on one long line would otherwise make the output quadratic.
  constexpr std::size_t widest_margin = 256;
  const std::string margin(std::min(start.lead().size(), widest_margin), ' ');
  at(start).append(fmt::format("{}{}", margin, text));
  if (text.ends_with('\\')) {
    append("");
  }
}

void CppText::enter_namespace(const std::string& name) {
  blank();
  if (name != namespace_ && !namespace_.empty()) {
    line("}}  // namespace {}", namespace_);
    blank();
  }
  if (name != namespace_ && !name.empty()) {
    line("namespace {} {{", name);
    blank();
  }
  namespace_ = name;
}

void CppText::add_line(std::string_view line) {
  append(std::string(2 * depth_, ' ').append(line));
}

void CppText::append(std::string_view lines) {
  text_.append(lines).push_back('\n');
  if (next_line_) {
    *next_line_ += static_cast<std::size_t>(std::ranges::count(lines, '\n')) + 1;
  }
}

}  // namespace tagflow::compiler
