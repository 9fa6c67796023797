#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tagflow::detail {

/// An environment variable's text; none if it is unset or empty.
std::optional<std::string> read_variable(const char* name);

/// None unless all of `text` is a decimal number that fits.
std::optional<int> parse_integer(std::string_view text);

/// Reads 0 or 1. Throws UsageError, naming `variable`, on anything else.
bool parse_switch(std::string_view variable, std::string_view text);

}  // namespace tagflow::detail
