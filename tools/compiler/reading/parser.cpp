#include "compiler/reading/parser.hpp"

#include <algorithm>
#include <utility>

#include "compiler/limits.hpp"
#include "compiler/reading/cursor.hpp"
#include "compiler/reading/kernel_parser.hpp"
#include "compiler/reading/phrases.hpp"
#include "compiler/text/characters.hpp"
#include "compiler/text/diagnostic.hpp"

namespace tagflow::compiler {
namespace {

/// A misspelt keyword reads as a field's type, and so the trouble shows only after it.
void blame_if_misspelt(const Lexeme& first_word) {
  // The type `string` is close to `stdin`, and a capital marks a type of the user's.
  if (first_word.kind != Lexeme::Kind::word || !is_lower_case(first_word.text.front()) ||
      first_word.text == "string") {
    return;
  }
  if (const std::string hint = suggestion(first_word.text, keywords()); !hint.empty()) {
    fail(first_word.position, "unknown word \"{}\"{}", first_word.text, hint);
  }
}

class Parser {
 public:
  explicit Parser(const Source& source) : cursor_(source) {}

  syntax::Declarations run() && {
    while (cursor_.next().kind != Lexeme::Kind::end) {
      declaration();
    }
    return std::move(declarations_);
  }

 private:
  void declaration() {
    const Lexeme last_type = std::exchange(last_type_, {});
    if (cursor_.is_at("%{")) {
      add(cursor_.expect_block());
    } else if (cursor_.is_at_label()) {
      add(parse_kernel(cursor_));
    } else if (std::ranges::count(statement_keywords(), cursor_.next().text) > 0) {
      blame_if_misspelt(last_type);
      fail(cursor_.next().position, R"("{}" belongs in a kernel, which starts with "Name:")",
           cursor_.next().text);
    } else if (std::ranges::count(keywords(), cursor_.next().text) > 0) {
      keyword_declaration();
    } else if (cursor_.next().kind == Lexeme::Kind::word || cursor_.is_at("::")) {
      fields_or_misspelling();
    } else {
      cursor_.fail_for_lack_of("a declaration");
    }
  }

  void keyword_declaration() {
    const std::string_view keyword = cursor_.take().text;
    if (keyword == "namespace") {
      name_space();
    } else if (keyword == "struct") {
      structure();
    } else if (keyword == "enum") {
      enumeration();
    } else if (keyword == "param") {
      param();
    } else if (keyword == "timer") {
      timers();
    } else {
      channel(keyword);
    }
  }

  void count_declaration() {
    if (++count_ > limits::declarations) {
      fail(cursor_.next().position, "the file has more than the limit of {} declarations",
           limits::declarations);
    }
  }

  void add(syntax::Declaration::Subject subject) {
    count_declaration();
    declarations_.push_back({scope_, std::move(subject)});
  }

  void name_space() {
    const Cursor::Level level(cursor_);
    const syntax::Name name = cursor_.expect_name("a namespace's name");
    add(syntax::Namespace{name});
    const std::string outer = std::exchange(scope_, scope_ + name.text + "::");
    cursor_.expect("{");
    while (!cursor_.is_at("}") && cursor_.next().kind != Lexeme::Kind::end) {
      declaration();
    }
    close_braces();
    scope_ = outer;
  }

  void close_braces() {
    cursor_.expect("}");
    cursor_.accept(";");
  }

  void structure() {
    syntax::Struct result{.name = cursor_.expect_name("a struct's name")};
    cursor_.expect("{");
    do {
      for (syntax::Variable& member : parse_variables(cursor_)) {
        count_declaration();
        result.members.push_back(std::move(member));
      }
      cursor_.expect(";");
    } while (!cursor_.is_at("}"));
    close_braces();
    add(std::move(result));
  }

  void enumeration() {
    syntax::Enum result{.name = {.position = cursor_.next().position}};
    if (!cursor_.is_at("{")) {
      result.name = cursor_.expect_name("an enum's name");
    }
    cursor_.expect("{");
    do {
      count_declaration();
      syntax::Constant& constant = result.constants.emplace_back();
      constant.name = cursor_.expect_name("a constant's name");
      if (cursor_.accept("=")) {
        constant.value = parse_expression(cursor_);
      }
    } while (cursor_.accept(",") && !cursor_.is_at("}"));
    close_braces();
    add(std::move(result));
  }

  void param() {
    syntax::Param result{.type = cursor_.expect_qualified_name("a type"),
                         .name = cursor_.expect_name("a param's name")};
    if (cursor_.accept("=")) {
      result.value = parse_literal(cursor_);
    }
    if (cursor_.accept("help")) {
      if (cursor_.next().kind != Lexeme::Kind::string) {
        cursor_.fail_for_lack_of("a string");
      }
      result.help = value_of_string(cursor_.take());
    }
    cursor_.expect(";", {"help"});
    add(std::move(result));
  }

  void timers() {
    do {
      add(syntax::Timer{cursor_.expect_name("a timer's name")});
    } while (cursor_.accept(","));
    cursor_.expect(";");
  }

  void channel(std::string_view keyword) {
    using enum syntax::Channel::Kind;
    syntax::Channel result;
    if (keyword == "file") {
      result.path = parse_literal(cursor_);
    } else {
      result.kind = keyword == "stdin" ? standard_input : standard_output;
    }
    result.name = cursor_.expect_name("a field's name");
    // Its fetches and stores say whether it has ages.
    cursor_.accept("age");
    cursor_.expect(";");
    add(std::move(result));
  }

  void fields_or_misspelling() {
    last_type_ = cursor_.next();
    try {
      fields();
    } catch (const CompileError&) {
      blame_if_misspelt(last_type_);
      throw;
    }
  }

  void fields() {
    std::vector<syntax::Variable> variables = parse_variables(cursor_);
    const syntax::Ageing shared = ageing();
    cursor_.expect(";", shared == syntax::Ageing::none ? Words{"age"} : Words{"all", "one"});
    for (syntax::Variable& variable : variables) {
      add(syntax::Field{std::move(variable), shared});
    }
  }

  syntax::Ageing ageing() {
    using enum syntax::Ageing;
    if (!cursor_.accept("age")) {
      return none;
    }
    if (cursor_.accept("all")) {
      return all;
    }
    return cursor_.accept("one") ? one : plain;
  }

  Cursor cursor_;
  syntax::Declarations declarations_;
  std::string scope_;
  std::size_t count_ = 0;
  /// The first word of the last declaration, if that was a field's.
  Lexeme last_type_;
};

}  // namespace

syntax::Declarations parse(const Source& source) {
  return Parser(source).run();
}

const Words& keywords() {
  static const Words all = [] {
    Words words = statement_keywords();
    words.insert(words.end(),
                 {"namespace", "struct", "enum", "param", "timer", "file", "stdin", "stdout"});
    return words;
  }();
  return all;
}

}  // namespace tagflow::compiler
