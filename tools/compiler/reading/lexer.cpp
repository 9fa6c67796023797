#include "compiler/reading/lexer.hpp"

#include <algorithm>
#include <charconv>

#include "compiler/reading/cpp_scanner.hpp"
#include "compiler/text/characters.hpp"
#include "compiler/text/diagnostic.hpp"

namespace tagflow::compiler {
namespace {

std::string_view text_from(Position position) {
  return position.source->text().substr(position.offset);
}

/// Unlike in C++, a backslash does not carry a comment on to the next line.
std::size_t blank_length(std::string_view text) {
  if (text.starts_with("//")) {
    return std::min(text.find('\n'), text.size());
  }
  return !text.empty() && is_space(text.front()) ? 1 : comment_length(text);
}

Position after_blanks(Position position) {
  while (true) {
    const std::size_t blank = blank_length(text_from(position));
    if (blank == 0) {
      return position;
    }
    if (blank == std::string_view::npos) {
      fail(position, "this comment has no end");
    }
    position.offset += blank;
  }
}

std::size_t string_length(Position start) {
  const std::string_view rest = text_from(start);
  for (std::size_t length = 1; length < rest.size() && rest[length] != '\n'; ++length) {
    if (rest[length] == '"') {
      return length + 1;
    }
    length += rest[length] == '\\' ? 1U : 0U;
  }
  fail(start, "this string does not end on its line");
}

/// Any other character is a symbol too, and the parser says what it wanted instead.
std::size_t symbol_length(std::string_view text) {
  if (text.starts_with("::") || text.starts_with("%{") || text.starts_with("%}")) {
    return 2;
  }
  constexpr std::size_t longest_character = 4;
  const std::string_view bytes = text.substr(0, longest_character);
  return static_cast<std::size_t>(std::find_if(bytes.begin() + 1, bytes.end(), starts_character) -
                                  bytes.begin());
}

}  // namespace

Lexeme lexeme_at(Position position) {
  using enum Lexeme::Kind;
  const Position start = after_blanks(position);
  const std::string_view rest = text_from(start);
  if (rest.empty()) {
    return {end, rest, start};
  }
  if (starts_word(rest.front())) {
    return {word, rest.substr(0, word_length(rest)), start};
  }
  if (is_digit(rest.front()) || (rest.front() == '.' && rest.size() > 1 && is_digit(rest[1]))) {
    return {number, rest.substr(0, number_length(rest)), start};
  }
  if (rest.front() == '"') {
    return {string, rest.substr(0, string_length(start)), start};
  }
  return {symbol, rest.substr(0, symbol_length(rest)), start};
}

std::string value_of_string(const Lexeme& string) {
  constexpr std::string_view escapes = "\"\\nt";
  constexpr std::string_view meanings = "\"\\\n\t";
  std::string value;
  for (std::size_t offset = 1; offset + 1 < string.text.size(); ++offset) {
    if (string.text[offset] != '\\') {
      value += string.text[offset];
      continue;
    }
    const std::size_t escape = escapes.find(string.text[offset + 1]);
    if (escape == std::string_view::npos) {
      fail({string.position.source, string.position.offset + offset},
           R"(a string's escapes are \", \\, \n and \t)");
    }
    value += meanings[escape];
    ++offset;
  }
  return value;
}

std::optional<std::uint64_t> whole_number_in(std::string_view text) {
  const bool is_hexadecimal = text.starts_with("0x");
  text.remove_prefix(is_hexadecimal ? 2 : 0);
  std::uint64_t number = 0;
  const auto [end, error] =
      std::from_chars(text.begin(), text.end(), number, is_hexadecimal ? 16 : 10);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

}  // namespace tagflow::compiler
