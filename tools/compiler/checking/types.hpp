#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/checking/number.hpp"
#include "compiler/text/suggestion.hpp"

namespace tagflow::compiler {

struct ElementType {
  enum class Kind : std::uint8_t {
    signed_integer,
    unsigned_integer,
    real,
    boolean,
    /// It is an element of nothing, and stands for an array of bytes.
    string,
    enumeration,
    structure,
    /// Only the C++ compiler knows it.
    foreign,
  };

  Kind kind = Kind::foreign;
  /// Two types of one name are the same.
  std::string name{};
  std::string cpp{};
  /// Of a number; 0 for the others.
  std::size_t bits = 0;
};

/// The type of that name, if the language has one. It also knows them by their names in C++.
std::optional<ElementType> built_in_type(std::string_view name);
Words built_in_type_names();

/// `uint8`.
ElementType byte_type();

bool is_integer(const ElementType& type);

/// None for one that grows.
using Extent = std::optional<Number>;

/// The type of a field at one age, of a part of it, or of a local.
struct ValueType {
  ElementType element{};
  /// A set has one, which grows.
  std::vector<Extent> extents{};
  bool is_set = false;
};

/// As in `int32[4][]`.
std::string describe(const ValueType& type);

/// Whether a value of type `from` must be converted to be one of type `to`. Throws CompileError if
/// it cannot be; `action` is for that message, as in `store "next"`.
bool needs_conversion(const ValueType& from, const ValueType& to, std::string_view action,
                      Position position);

}  // namespace tagflow::compiler
