#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "trace/format.hpp"

namespace tagflow::detail {

/// As in `412 ns`, `3.20 ms` or `75.0 s`.
std::string spell_time(TraceTime nanoseconds);

/// The time for one of so many, or a dash for none.
std::string spell_each(TraceTime nanoseconds, std::uint64_t count);

/// As in `96 B` or `3.11 MB`.
std::string spell_bytes(std::uint64_t bytes);

/// As in `41%`.
std::string spell_share(double share);

/// Replaces control characters, which a terminal would obey, by `?`.
std::string printable(std::string_view text);

using TableRows = std::vector<std::vector<std::string>>;

/// Lines of aligned columns. The first `text_columns` keep to the left, and the rest to the right.
std::string spell_table(const TableRows& rows, std::size_t text_columns = 1);

}  // namespace tagflow::detail
