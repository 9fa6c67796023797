#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/text/source.hpp"

namespace tagflow::compiler {

/// No word is reserved: the parser tells a keyword by where it stands.
struct Lexeme {
  enum class Kind : std::uint8_t { word, number, string, symbol, end };

  Kind kind = Kind::end;
  std::string_view text{};
  Position position{};

  Position end() const { return {position.source, position.offset + text.size()}; }
};

/// The first lexeme from `position` on. Throws CompileError on a comment or string with no end.
Lexeme lexeme_at(Position position);

/// What a string stands for. Throws CompileError on an unknown escape.
std::string value_of_string(const Lexeme& string);

/// Reads decimal digits, or hexadecimal ones after `0x`. None for anything else, or over 64 bits.
std::optional<std::uint64_t> whole_number_in(std::string_view text);

}  // namespace tagflow::compiler
