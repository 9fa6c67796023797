#include "environment.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <charconv>
#include <cstdlib>
#include <memory>

namespace tagflow::detail {

std::optional<std::string> read_variable(const char* name) {
  const char* text = std::getenv(name);
  if (text == nullptr || *text == '\0') {
    return std::nullopt;
  }
  return text;
}

std::optional<int> parse_integer(std::string_view text) {
  int number = 0;
  const char* end = std::to_address(text.end());
  const std::from_chars_result result = std::from_chars(std::to_address(text.begin()), end, number);
  if (result.ec != std::errc() || result.ptr != end) {
    return std::nullopt;
  }
  return number;
}

bool parse_switch(std::string_view variable, std::string_view text) {
  if (text != "0" && text != "1") {
    throw UsageError(fmt::format("{} must be 0 or 1, not \"{}\"", variable, text));
  }
  return text == "1";
}

}  // namespace tagflow::detail
