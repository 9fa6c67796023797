#pragma once

// A program that has been checked: its names are looked up, and all that follows from the text is
// spelled out. It points into its Source.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "compiler/checking/number.hpp"
#include "compiler/checking/types.hpp"
#include "compiler/reading/syntax.hpp"

namespace tagflow::compiler {

/// The namespace that the generated C++ has the program's names in.
inline constexpr std::string_view program_namespace = "p2g_program";

struct Identity {
  /// As in `outer::inner::`.
  std::string scope{};
  std::string name{};
  Position position{};
};

inline std::string full_name(const Identity& identity) {
  return identity.scope + identity.name;
}

struct Member {
  Identity identity{};
  ValueType type{};
};

struct Struct {
  Identity identity{};
  std::vector<Member> members{};
};

struct Constant {
  Identity identity{};
  std::int64_t value = 0;
};

struct Enum {
  Identity identity{};
  std::vector<Constant> constants{};
};

struct Param {
  Identity identity{};
  ElementType type{};
  /// A string's text, or else a C++ literal. None if the flag is required.
  std::optional<std::string> value{};
  std::string help{};
};

struct Preamble {
  std::string scope{};
  syntax::Code code{};
};

/// What C++ blocks can see, and so must keep its order among them.
using Definition = std::variant<Preamble, Struct, Enum, Param>;

struct Timer {
  Identity identity{};
  bool is_assigned = false;
};

/// What a `file`, `stdin` or `stdout` field stands for.
struct Channel {
  syntax::Channel::Kind kind{};
  /// A file's path, or the full name of the param that has it.
  std::string path{};
  bool path_is_param = false;
};

struct Field {
  Identity identity{};
  /// An input's is that of its unit, and an output's a set of bytes.
  ValueType type{};
  std::size_t ages = 0;
  /// `plain` only if no store is final.
  syntax::Ageing ageing = syntax::Ageing::none;
  std::optional<Channel> channel{};
  std::optional<Position> first_fetch{};
  std::optional<Position> first_store{};
};

struct Subscript {
  Term first{};
  /// Only a range has one.
  std::optional<Number> width{};

  bool operator==(const Subscript&) const = default;
};

/// The part of a field that a fetch or a store names.
struct Access {
  /// Its place among the program's fields.
  std::size_t field = 0;
  std::vector<Term> ages{};
  std::vector<Subscript> subscripts{};
  ValueType type{};
  Position position{};
  /// Its ages and subscripts as they were written.
  std::string_view brackets{};
};

struct Local {
  Identity identity{};
  ValueType type{};
  bool is_state = false;
  bool is_fetched = false;
  /// The target that it is another name of, so that its store copies nothing.
  std::optional<std::size_t> target{};
};

struct Fetch {
  Access access{};
  /// `wrap`, `pad`, `clamp` or empty.
  std::string edge{};
  std::size_t local = 0;
  bool converts = false;
};

/// Where a kernel stores to. Stores to one place share a target if no instance makes two of them.
struct Target {
  Access access{};
  /// Whether every instance stores to it.
  bool is_certain = false;
  bool may_be_final = false;
  std::size_t stores = 0;
};

struct Store {
  Position position{};
  std::size_t target = 0;
  std::string value{};
  /// None if `value` is state that is declared in C++.
  std::optional<std::size_t> local{};
  bool converts = false;
  bool is_final = false;
  /// Whether nothing can read the local afterwards.
  bool is_last_use = false;
};

struct Branch;
using Action = std::variant<syntax::Code, Store, syntax::Stop, Branch>;
using Actions = std::vector<Action>;

struct Branch {
  syntax::Code condition{};
  Actions then{};
  Actions otherwise{};
};

struct Index {
  syntax::Name name{};
  std::optional<Number> step{};
};

struct Pin {
  Number rank{};
  Position position{};
};

struct Kernel {
  Identity identity{};
  std::vector<syntax::Name> ages{};
  std::vector<Index> indices{};
  std::vector<Local> locals{};
  std::vector<syntax::Code> states{};
  std::vector<Fetch> fetches{};
  std::vector<Target> targets{};
  Actions body{};
  std::optional<syntax::Code> finish{};
  std::optional<Pin> pin{};
  /// Over all its C++, as in syntax::Code.
  std::set<std::string_view> names{};
  std::set<std::string_view> assigned{};
};

struct Program {
  const Source* source = nullptr;
  std::vector<Definition> definitions{};
  std::vector<Timer> timers{};
  std::vector<Field> fields{};
  std::vector<Kernel> kernels{};
  /// Whole diagnostics.
  std::vector<std::string> warnings{};
};

inline bool is_input(const Field& field) {
  return field.channel && field.first_fetch;
}

inline bool is_output(const Field& field) {
  return field.channel && field.first_store;
}

}  // namespace tagflow::compiler
