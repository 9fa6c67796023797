#include "compiler/reading/kernel_parser.hpp"

#include <algorithm>
#include <utility>

#include "compiler/limits.hpp"
#include "compiler/reading/phrases.hpp"
#include "compiler/text/diagnostic.hpp"

namespace tagflow::compiler {
namespace {

class KernelParser {
 public:
  explicit KernelParser(Cursor& cursor) : cursor_(cursor) {}

  syntax::Kernel run() && {
    kernel_.name = cursor_.expect_name("a kernel's name");
    cursor_.expect(":");
    while (is_at_statement()) {
      count_statement();
      if (is_at_action()) {
        kernel_.body.push_back(action());
      } else {
        declaration();
      }
    }
    return std::move(kernel_);
  }

 private:
  bool is_at_statement() const {
    const bool is_keyword = std::ranges::count(statement_keywords(), cursor_.next().text) > 0;
    return cursor_.is_at("%{") || (is_keyword && !cursor_.is_at_label());
  }

  /// Whether the statement does something where it stands, and so may be conditional.
  bool is_at_action() const {
    return cursor_.is_at("%{") || cursor_.is_at("if") || cursor_.is_at("store") ||
           cursor_.is_at("union") || cursor_.is_at("final");
  }

  void count_statement() {
    if (++statements_ > limits::statements) {
      fail(cursor_.next().position, "this kernel is longer than the limit of {} statements",
           limits::statements);
    }
  }

  void declaration() {
    const Lexeme keyword = cursor_.take();
    if (keyword.text == "age") {
      ages();
    } else if (keyword.text == "index" || keyword.text == "iterator") {
      indices();
    } else if (keyword.text == "local") {
      variables(kernel_.locals);
    } else if (keyword.text == "state") {
      state();
    } else if (keyword.text == "fetch") {
      fetch();
    } else if (keyword.text == "on") {
      refuse_second(kernel_.rank.has_value(), keyword);
      rank();
    } else {
      refuse_second(kernel_.finish.has_value(), keyword);
      kernel_.finish = cursor_.expect_block();
    }
  }

  static void refuse_second(bool has_one, const Lexeme& keyword) {
    if (has_one) {
      fail(keyword.position, "a kernel has at most one \"{}\"", keyword.text);
    }
  }

  void ages() {
    do {
      if (kernel_.ages.size() == limits::ages) {
        fail(cursor_.next().position, "this is over the limit of {} ages", limits::ages);
      }
      kernel_.ages.push_back(cursor_.expect_name("an age's name"));
    } while (cursor_.accept(","));
    cursor_.expect(";");
  }

  void indices() {
    do {
      if (kernel_.indices.size() == limits::indices) {
        fail(cursor_.next().position, "this is over the limit of {} indices", limits::indices);
      }
      syntax::Index& index = kernel_.indices.emplace_back();
      index.name = cursor_.expect_name("an index's name");
      if (cursor_.accept("step")) {
        index.step = parse_expression(cursor_);
      }
    } while (cursor_.accept(","));
    cursor_.expect(";", {"step"});
  }

  void variables(std::vector<syntax::Variable>& all) {
    std::vector<syntax::Variable> added = parse_variables(cursor_);
    if (cursor_.is_at("=")) {
      fail(cursor_.next().position, "this starts as zero; give it a value in a C++ block");
    }
    statements_ += added.size() - 1;
    std::ranges::move(added, std::back_inserter(all));
    cursor_.expect(";");
  }

  /// Whether what follows could also follow `local`. As C++, it would not start as zeros.
  bool is_at_variables() const {
    Cursor trial = cursor_;
    try {
      parse_variables(trial);
    } catch (const CompileError&) {
      return false;
    }
    return trial.is_at(";");
  }

  /// No C++ declaration has brackets after its type, but for a structured binding.
  void state() {
    const Lexeme second = cursor_.after_next();
    const bool is_array = second.text == "[" && !cursor_.is_at("auto") && !cursor_.is_at("[");
    const bool is_set = second.text == "set" && cursor_.next().kind == Lexeme::Kind::word &&
                        lexeme_at(second.end()).kind == Lexeme::Kind::word;
    if (is_array || is_set || is_at_variables()) {
      variables(kernel_.state_variables);
    } else {
      kernel_.states.push_back(cursor_.expect_cpp_declaration());
    }
  }

  void fetch() {
    syntax::Fetch& added = kernel_.fetches.emplace_back();
    added.local = cursor_.expect_name("a local");
    cursor_.expect("=");
    added.selection = parse_selection(cursor_);
    const Words edges{"wrap", "pad", "clamp"};
    if (std::ranges::count(edges, cursor_.next().text) > 0) {
      added.edge = cursor_.expect_name("an edge rule");
    }
    cursor_.expect(";", edges);
  }

  void rank() {
    cursor_.expect("rank");
    kernel_.rank = parse_expression(cursor_);
    cursor_.accept(";");
  }

  syntax::Statement action() {
    if (cursor_.is_at("%{")) {
      return cursor_.expect_block();
    }
    if (cursor_.is_at("if")) {
      return branch();
    }
    const Position position = cursor_.next().position;
    const bool is_final = cursor_.accept("final");
    if (is_final && cursor_.accept(";")) {
      return syntax::Stop{position};
    }
    return store(position, is_final);
  }

  syntax::Store store(Position position, bool is_final) {
    const bool is_union = cursor_.accept("union");
    if (!is_union) {
      cursor_.expect("store", {"union"});
    }
    syntax::Selection selection = parse_selection(cursor_);
    cursor_.expect("=");
    syntax::Name value = cursor_.expect_name("a local");
    cursor_.expect(";");
    return {position, std::move(selection), std::move(value), is_final, is_union};
  }

  syntax::Branch branch() {
    const Cursor::Level level(cursor_);
    cursor_.take();
    syntax::Branch result{.condition = cursor_.expect_block()};
    cursor_.expect("then");
    result.then = conditional_actions();
    if (cursor_.accept("else")) {
      result.otherwise = conditional_actions();
    }
    cursor_.expect("end", {"else", "final", "store", "union"});
    cursor_.accept(";");
    return result;
  }

  syntax::Statements conditional_actions() {
    syntax::Statements actions;
    while (is_at_statement()) {
      if (!is_at_action()) {
        fail(cursor_.next().position, R"("{}" cannot be conditional; move it before the "if")",
             cursor_.next().text);
      }
      count_statement();
      actions.push_back(action());
    }
    return actions;
  }

  Cursor& cursor_;
  syntax::Kernel kernel_;
  std::size_t statements_ = 0;
};

}  // namespace

syntax::Kernel parse_kernel(Cursor& cursor) {
  return KernelParser(cursor).run();
}

const Words& statement_keywords() {
  static const Words keywords{"age",   "index", "iterator", "local", "state", "fetch",
                              "store", "union", "final",    "if",    "on",    "finish"};
  return keywords;
}

}  // namespace tagflow::compiler
