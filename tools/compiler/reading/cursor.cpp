#include "compiler/reading/cursor.hpp"

#include <utility>

#include "compiler/limits.hpp"
#include "compiler/reading/cpp_scanner.hpp"
#include "compiler/text/diagnostic.hpp"

namespace tagflow::compiler {
namespace {

std::string describe(const Lexeme& lexeme) {
  if (lexeme.kind == Lexeme::Kind::end) {
    return "the end of the file";
  }
  if (lexeme.kind == Lexeme::Kind::string) {
    return "a string";
  }
  // It may look like a space or a quotation mark, or like nothing at all.
  const bool is_ascii = static_cast<unsigned char>(lexeme.text.front()) < 0x80U;
  return is_ascii ? fmt::format("\"{}\"", lexeme.text.substr(0, limits::name_length))
                  : "a character that is not ASCII";
}

void check_length(const syntax::Name& name) {
  if (name.text.size() > limits::name_length) {
    fail(name.position, "this name is longer than the limit of {} characters", limits::name_length);
  }
}

}  // namespace

bool Cursor::is_at_label() const {
  return next_.kind == Lexeme::Kind::word && after_next().text == ":";
}

Lexeme Cursor::take() {
  const Lexeme taken = next_;
  move_to(taken.end());
  return taken;
}

bool Cursor::accept(std::string_view text) {
  const bool is_next = is_at(text);
  if (is_next) {
    take();
  }
  return is_next;
}

void Cursor::expect(std::string_view text, Words alternatives) {
  if (accept(text)) {
    return;
  }
  // A forgotten semicolon belongs on the line before.
  if (text == ";" && next_.position.line() > taken_end_.line()) {
    fail(taken_end_, "expected \";\"");
  }
  if (word_length(text) > 0) {
    alternatives.push_back(text);
  }
  fail_for_lack_of(fmt::format("\"{}\"", text), alternatives);
}

syntax::Name Cursor::expect_name(std::string_view what) {
  if (next_.kind != Lexeme::Kind::word) {
    fail_for_lack_of(what);
  }
  syntax::Name name{std::string(next_.text), next_.position};
  check_length(name);
  take();
  return name;
}

syntax::Name Cursor::expect_qualified_name(std::string_view what) {
  syntax::Name name{.position = next_.position};
  if (!is_at("::")) {
    name = expect_name(what);
  }
  while (accept("::")) {
    name.text += "::" + expect_name(what).text;
    check_length(name);
  }
  return name;
}

syntax::Code Cursor::expect_block() {
  if (!is_at("%{")) {
    fail_for_lack_of("\"%{\"");
  }
  return move_past(scan_block(next_.position), "%}");
}

syntax::Code Cursor::expect_cpp_declaration() {
  syntax::Code code = move_past(scan_declaration(next_.position), ";");
  code.text = text_since(code.position);
  return code;
}

std::string_view Cursor::text_since(Position start) const {
  return start.offset < taken_end_.offset
             ? start.source->text().substr(start.offset, taken_end_.offset - start.offset)
             : "";
}

void Cursor::fail_for_lack_of(std::string_view what, const Words& candidates) const {
  fail(next_.kind == Lexeme::Kind::end ? taken_end_ : next_.position, "expected {}, not {}{}", what,
       describe(next_), suggestion(next_.text, candidates));
}

Cursor::Level::Level(Cursor& cursor) : cursor_(cursor) {
  if (cursor.depth_ == limits::nesting) {
    fail(cursor.next_.position, "this is nested deeper than the limit of {} levels",
         limits::nesting);
  }
  ++cursor.depth_;
}

void Cursor::move_to(Position position) {
  taken_end_ = position;
  next_ = lexeme_at(position);
}

syntax::Code Cursor::move_past(syntax::Code code, std::string_view closing) {
  move_to({code.position.source, code.position.offset + code.text.size() + closing.size()});
  return code;
}

}  // namespace tagflow::compiler
