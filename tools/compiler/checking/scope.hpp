#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "compiler/checking/number.hpp"
#include "compiler/checking/program.hpp"
#include "compiler/checking/symbols.hpp"
#include "compiler/checking/types.hpp"
#include "compiler/reading/syntax.hpp"

namespace tagflow::compiler {

/// Gives names, expressions and types their meaning in one namespace or kernel. Each function
/// throws CompileError if they have none.
class Scope {
 public:
  /// `path` is as in `outer::inner::`.
  Scope(Symbols& symbols, std::string path) : symbols_(&symbols), path_(std::move(path)) {}

  const std::string& path() const noexcept { return path_; }
  std::string full_name(const syntax::Name& name) const { return path_ + name.text; }
  Scope inside(const syntax::Name& name) const { return {*symbols_, full_name(name) + "::"}; }

  Identity declare(const syntax::Name& name, Symbol symbol) const;
  const Symbol* find(std::string_view name, Symbol::Kind kind) const;
  const Symbol& require(const syntax::Name& name, Symbol::Kind kind, std::string_view what) const;

  /// `variable` is the kind that it may have: an age or an index.
  Term term(const syntax::Expression& expression, Symbol::Kind variable) const;

  /// One with no variable, from `least` up to the limit. `what` is as in "an extent".
  Number number(const syntax::Expression& expression, std::int64_t least,
                std::string_view what) const;

  ElementType element_type(const syntax::Name& name) const;
  ValueType value_type(const syntax::Variable& variable) const;

 private:
  Term evaluate(const syntax::Expression& expression, SymbolKinds kinds,
                std::string_view what) const;
  void check_may_be_foreign(const syntax::Name& name) const;

  Symbols* symbols_;
  std::string path_;
};

/// Throws CompileError if `number` is known, and below `least` or over the limit for coordinates.
void check_range(const Number& number, std::int64_t least, std::string_view what,
                 Position position);

}  // namespace tagflow::compiler
