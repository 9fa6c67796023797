#include "text/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace tagflow::detail {
namespace {

/// Three digits, in the largest of the units that leaves one before the point.
std::string spell_amount(double amount, std::span<const char* const> units) {
  std::size_t unit = 0;
  for (; std::abs(amount) >= 999.5 && unit + 1 < units.size(); ++unit) {
    amount /= 1000;
  }
  const int decimals = (std::abs(amount) < 99.95 ? 1 : 0) + (std::abs(amount) < 9.995 ? 1 : 0);
  return fmt::format("{:.{}f} {}", amount, unit == 0 ? 0 : decimals, units[unit]);
}

std::size_t letters_in(std::string_view text) {
  const auto begins_letter = [](char byte) { return (byte & 0xc0) != 0x80; };
  return static_cast<std::size_t>(std::ranges::count_if(text, begins_letter));
}

}  // namespace

std::string spell_time(TraceTime nanoseconds) {
  return spell_amount(static_cast<double>(nanoseconds), std::array{"ns", "us", "ms", "s"});
}

std::string spell_each(TraceTime nanoseconds, std::uint64_t count) {
  return count == 0 ? "-" : spell_time(nanoseconds / static_cast<TraceTime>(count));
}

std::string spell_bytes(std::uint64_t bytes) {
  return spell_amount(static_cast<double>(bytes), std::array{"B", "kB", "MB", "GB", "TB"});
}

std::string spell_share(double share) {
  return fmt::format("{:.0f}%", 100 * share);
}

std::string printable(std::string_view text) {
  std::string shown(text);
  const auto is_control = [](unsigned char byte) { return byte < ' ' || byte == 0x7f; };
  std::ranges::replace_if(shown, is_control, '?');
  return shown;
}

std::string spell_table(const TableRows& rows, std::size_t text_columns) {
  std::vector<std::size_t> widths;
  for (const std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], letters_in(row[column]));
    }
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string cell = printable(row[column]);
      const std::string padding(widths[column] - letters_in(cell), ' ');
      text += "  ";
      text += column < text_columns ? cell + padding : padding + cell;
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace tagflow::detail
