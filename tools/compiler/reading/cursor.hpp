#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "compiler/reading/lexer.hpp"
#include "compiler/reading/syntax.hpp"
#include "compiler/text/suggestion.hpp"

namespace tagflow::compiler {

/// The parser's place in a source. Whatever expects something throws CompileError without it.
class Cursor {
 public:
  explicit Cursor(const Source& source) : taken_end_{&source, 0}, next_(lexeme_at(taken_end_)) {}

  const Lexeme& next() const noexcept { return next_; }
  Lexeme after_next() const { return lexeme_at(next_.end()); }
  bool is_at(std::string_view text) const noexcept { return next_.text == text; }

  /// Whether `Name:` comes next.
  bool is_at_label() const;

  Lexeme take();

  /// Takes the next lexeme if it is `text`.
  bool accept(std::string_view text);

  /// `alternatives` are words that might have stood here too, for a suggestion.
  void expect(std::string_view text, Words alternatives = {});

  /// `what` is for the message, as in "a field's name".
  syntax::Name expect_name(std::string_view what);
  syntax::Name expect_qualified_name(std::string_view what);

  syntax::Code expect_block();

  /// C++, up to and with a semicolon.
  syntax::Code expect_cpp_declaration();

  /// All that has been taken since `start`.
  std::string_view text_since(Position start) const;

  [[noreturn]] void fail_for_lack_of(std::string_view what, const Words& candidates = {}) const;

  /// One more level of nesting, for as long as it lives. Throws CompileError over the limit.
  class [[nodiscard]] Level {
   public:
    explicit Level(Cursor& cursor);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --cursor_.depth_; }

   private:
    Cursor& cursor_;
  };

 private:
  void move_to(Position position);
  syntax::Code move_past(syntax::Code code, std::string_view closing);

  Position taken_end_;
  Lexeme next_;
  std::size_t depth_ = 0;
};

}  // namespace tagflow::compiler
