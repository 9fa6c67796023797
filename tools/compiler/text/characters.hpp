#pragma once

// Unlike those of <cctype>, these take any byte, and no locale changes them.

namespace tagflow::compiler {

constexpr bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

constexpr bool is_lower_case(char byte) {
  return byte >= 'a' && byte <= 'z';
}

constexpr bool starts_word(char byte) {
  return is_lower_case(byte) || (byte >= 'A' && byte <= 'Z') || byte == '_';
}

constexpr bool continues_word(char byte) {
  return starts_word(byte) || is_digit(byte);
}

constexpr bool is_space(char byte) {
  return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

constexpr bool is_control(char byte) {
  return static_cast<unsigned char>(byte) < ' ' || byte == '\x7F';
}

/// In UTF-8.
constexpr bool starts_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

}  // namespace tagflow::compiler
