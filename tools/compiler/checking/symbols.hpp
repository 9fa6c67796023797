#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "compiler/checking/types.hpp"
#include "compiler/reading/syntax.hpp"
#include "compiler/text/suggestion.hpp"

namespace tagflow::compiler {

struct Symbol {
  enum class Kind : std::uint8_t {
    field,
    kernel,
    name_space,
    type,
    constant,
    param,
    timer,
    age,
    index,
    local,
  };

  Kind kind = Kind::field;
  /// A constant's value, an age's level, or a field's or a local's place among its like.
  std::int64_t number = 0;
  /// What a type is, and what a param has.
  ElementType type{};
  std::string full_name{};
  Position position{};
};

using SymbolKinds = std::initializer_list<Symbol::Kind>;

/// Throws CompileError if the generated C++ could not have `name`.
void check_cpp_name(const syntax::Name& name);

/// The names of a program. A kernel's own are in a scope of its name.
class Symbols {
 public:
  /// Fills in where `symbol` is. Throws CompileError if the name is taken, or reserved.
  void declare(const std::string& scope, const syntax::Name& name, Symbol symbol);

  /// Looks in `scope`, and then in those around it, for a symbol of one of those kinds.
  const Symbol* find(std::string_view scope, std::string_view name, SymbolKinds kinds) const;

  /// The same, but throws CompileError if there is none. `what` names the kinds: "field".
  const Symbol& require(std::string_view scope, const syntax::Name& name, SymbolKinds kinds,
                        std::string_view what) const;

  /// The names of those kinds, as they would be written in `scope`.
  Words names_from(std::string_view scope, SymbolKinds kinds) const;

  /// Takes note of C++ that may declare types.
  void add_cpp(const syntax::Code& code);
  bool has_cpp() const noexcept { return !cpp_names_.empty(); }
  bool cpp_mentions(std::string_view name) const { return cpp_names_.contains(name); }

 private:
  template <class Predicate>
  const Symbol* find_if(std::string_view scope, std::string_view name, Predicate fits) const;
  std::string hint_for(std::string_view scope, std::string_view name, SymbolKinds kinds) const;

  std::map<std::string, Symbol> by_full_name_;
  std::set<std::string_view> cpp_names_;
};

}  // namespace tagflow::compiler
