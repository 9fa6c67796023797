#pragma once

// A program as it is written. No name has been looked up yet.

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "compiler/text/source.hpp"

namespace tagflow::compiler::syntax {

/// Where it is used, it may be qualified: `blur::image`.
struct Name {
  std::string text{};
  Position position{};
};

/// A piece of C++.
struct Code {
  std::string_view text{};
  Position position{};
  /// Its identifiers, but for those of members.
  std::set<std::string_view> names{};
  /// Those of them that come just before `=`, `+=` or `-=`.
  std::set<std::string_view> assigned{};
  /// Whether it ends in `;` or `}`.
  bool ends_as_statement = false;
};

struct Expression {
  enum class Kind : std::uint8_t { number, name, operation };

  Kind kind = Kind::number;
  Position position{};
  std::int64_t number = 0;
  std::string name{};
  /// One of `+ - * / %`, between two operands.
  char operation = '+';
  std::vector<Expression> operands{};
};

/// A field, a local or a struct's member.
struct Variable {
  Name type{};
  Name name{};
  /// None for one that grows.
  std::vector<std::optional<Expression>> extents{};
  bool is_set = false;
};

struct Subscript {
  Expression first{};
  /// Only a range has one.
  std::optional<Expression> last{};
};

struct Selection {
  Name field{};
  std::vector<Expression> ages{};
  std::vector<Subscript> subscripts{};
  /// All that follows the field's name.
  std::string_view brackets{};
};

struct Fetch {
  Name local{};
  Selection selection{};
  std::optional<Name> edge{};
};

struct Store {
  Position position{};
  Selection selection{};
  Name value{};
  bool is_final = false;
  bool is_union = false;
};

/// `final;`
struct Stop {
  Position position{};
};

struct Branch;
using Statement = std::variant<Code, Store, Stop, Branch>;
using Statements = std::vector<Statement>;

struct Branch {
  Code condition{};
  Statements then{};
  Statements otherwise{};
};

struct Index {
  Name name{};
  std::optional<Expression> step{};
};

struct Kernel {
  Name name{};
  std::vector<Name> ages{};
  std::vector<Index> indices{};
  std::vector<Variable> locals{};
  /// Its state: what is written as a local is, and the declarations that are C++.
  std::vector<Variable> state_variables{};
  std::vector<Code> states{};
  std::vector<Fetch> fetches{};
  Statements body{};
  std::optional<Expression> rank{};
  std::optional<Code> finish{};
};

enum class Ageing : std::uint8_t { none, plain, all, one };

struct Field {
  Variable variable{};
  Ageing ageing = Ageing::none;
};

struct Literal {
  enum class Kind : std::uint8_t { number, string, name };

  Kind kind = Kind::number;
  /// A number has its sign, and a string has lost its quotes and escapes.
  std::string text{};
  Position position{};
};

struct Channel {
  enum class Kind : std::uint8_t { file, standard_input, standard_output };

  Kind kind = Kind::file;
  Name name{};
  Literal path{};
};

struct Param {
  Name type{};
  Name name{};
  std::optional<Literal> value{};
  std::string help{};
};

struct Struct {
  Name name{};
  std::vector<Variable> members{};
};

struct Constant {
  Name name{};
  std::optional<Expression> value{};
};

struct Enum {
  /// Its text may be empty.
  Name name{};
  std::vector<Constant> constants{};
};

struct Timer {
  Name name{};
};

/// Only its opening: what it holds follows it, with a longer scope.
struct Namespace {
  Name name{};
};

struct Declaration {
  using Subject = std::variant<Code, Kernel, Field, Channel, Param, Struct, Enum, Timer, Namespace>;

  /// The namespaces around it, as in `outer::inner::`.
  std::string scope{};
  Subject subject{};
};

using Declarations = std::vector<Declaration>;

}  // namespace tagflow::compiler::syntax
