#include "compiler/reading/cpp_scanner.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "compiler/text/characters.hpp"
#include "compiler/text/diagnostic.hpp"

namespace tagflow::compiler {
namespace {

constexpr std::size_t unending = std::string_view::npos;

std::size_t length_through(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t found = text.find(end, from);
  return found == unending ? unending : found + end.size();
}

/// One that is not closed ends with its line, as the apostrophe in `#error don't` does.
std::size_t quotation_length(std::string_view text) {
  std::size_t length = 1;
  while (length < text.size() && text[length] != '\n' && text[length] != text.front()) {
    length += text[length] == '\\' ? 2U : 1U;
  }
  return std::min(length + 1, text.size());
}

/// With the string that follows, if it is the prefix of a raw one.
std::size_t word_or_raw_string_length(std::string_view text) {
  constexpr std::array<std::string_view, 5> prefixes{"R\"", "LR\"", "uR\"", "UR\"", "u8R\""};
  const std::size_t word = word_length(text);
  if (std::ranges::count(prefixes, text.substr(0, word + 1)) == 0) {
    return word;
  }
  constexpr std::size_t longest_delimiter = 16;
  const std::string_view opening = text.substr(word + 1, longest_delimiter + 1);
  const std::size_t delimiter = opening.find('(');
  if (delimiter == unending) {
    return word;
  }
  return length_through(text, fmt::format("){}\"", opening.substr(0, delimiter)), word + delimiter);
}

std::size_t piece_length(std::string_view text) {
  if (const std::size_t comment = comment_length(text); comment > 0) {
    return comment;
  }
  if (starts_word(text.front())) {
    return word_or_raw_string_length(text);
  }
  if (is_digit(text.front())) {
    return number_length(text);
  }
  if (text.front() == '"' || text.front() == '\'') {
    return quotation_length(text);
  }
  constexpr std::array<std::string_view, 6> pairs{"%{", "%}", "==", "+=", "-=", "->"};
  return std::ranges::count(pairs, text.substr(0, 2)) > 0 ? 2 : 1;
}

class CppScanner {
 public:
  explicit CppScanner(Position start) : code_{.position = start}, next_(start) {}

  /// The next piece that is no space or comment; empty at the end of the source.
  std::string_view take() {
    std::string_view piece = take_any();
    while (!piece.empty() && (is_space(piece.front()) || comment_length(piece) > 0)) {
      piece = take_any();
    }
    note(piece);
    return piece;
  }

  /// All that came before the last piece.
  syntax::Code code() && {
    const std::size_t start = code_.position.offset;
    code_.text = next_.source->text().substr(start, next_.offset - last_.size() - start);
    return std::move(code_);
  }

 private:
  std::string_view take_any() {
    const std::string_view rest = next_.source->text().substr(next_.offset);
    const std::size_t length = rest.empty() ? 0 : piece_length(rest);
    if (length == unending) {
      fail(next_, "this {} has no end", rest.front() == '/' ? "comment" : "raw string");
    }
    next_.offset += length;
    return rest.substr(0, length);
  }

  void note(std::string_view piece) {
    code_.ends_as_statement = last_ == ";" || last_ == "}";
    if (last_is_name_ && (piece == "=" || piece == "+=" || piece == "-=")) {
      code_.assigned.insert(last_);
    }
    last_is_name_ = !piece.empty() && starts_word(piece.front()) && last_ != "." && last_ != "->";
    if (last_is_name_) {
      code_.names.insert(piece);
    }
    last_ = piece;
  }

  syntax::Code code_;
  Position next_;
  std::string_view last_;
  bool last_is_name_ = false;
};

}  // namespace

syntax::Code scan_block(Position opening) {
  CppScanner scanner({opening.source, opening.offset + 2});
  for (std::string_view piece = scanner.take(); piece != "%}"; piece = scanner.take()) {
    if (piece.empty() || piece == "%{") {
      fail(opening, "this block has no \"%}}\"; one in a comment or a string does not count");
    }
  }
  return std::move(scanner).code();
}

syntax::Code scan_declaration(Position start) {
  CppScanner scanner(start);
  int depth = 0;
  for (std::string_view piece = scanner.take(); piece != ";" || depth > 0; piece = scanner.take()) {
    if (piece.empty() || piece == "%{" || depth < 0) {
      fail(start, "this declaration has no \";\" outside its brackets");
    }
    depth += static_cast<int>(piece == "(" || piece == "{" || piece == "[");
    depth -= static_cast<int>(piece == ")" || piece == "}" || piece == "]");
  }
  return std::move(scanner).code();
}

std::size_t comment_length(std::string_view text) {
  if (text.starts_with("/*")) {
    return length_through(text, "*/", 2);
  }
  if (!text.starts_with("//")) {
    return 0;
  }
  std::size_t end = text.find('\n');
  while (end != unending && text[end - 1] == '\\') {
    end = text.find('\n', end + 1);
  }
  return std::min(end, text.size());
}

std::size_t number_length(std::string_view text) {
  const auto goes_on = [text](std::size_t offset) {
    const char byte = text[offset];
    const bool is_sign = (byte == '+' || byte == '-') && !text.starts_with("0x") &&
                         (text[offset - 1] == 'e' || text[offset - 1] == 'E');
    return continues_word(byte) || byte == '.' || byte == '\'' || is_sign;
  };
  std::size_t length = 1;
  while (length < text.size() && goes_on(length)) {
    ++length;
  }
  return length;
}

std::size_t word_length(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, continues_word) - text.begin());
}

}  // namespace tagflow::compiler
