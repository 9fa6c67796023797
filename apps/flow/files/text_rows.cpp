#include "flow/files/text_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "numbers/text.hpp"

namespace tagflow::flow_app {
namespace {

constexpr std::string_view cell_padding = " \t\"";
constexpr std::size_t longest_quotation = 30;

std::string_view trimmed(std::string_view text, std::string_view padding) {
  text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

std::string_view content_of(std::string_view line) {
  line = numbers::without_byte_order_mark(line);
  // A comment needs its space, or a spreadsheet's #DIV/0! would pass for one.
  line = trimmed(line.substr(0, line.find("# ")), " \t");
  return line == "#" || line.starts_with("sep=") ? "" : line;
}

std::vector<std::string_view> cells_of(std::string_view line, std::string_view separators) {
  std::vector<std::string_view> cells;
  bool is_quoted = false;
  std::size_t start = 0;
  for (std::size_t end = 0; end <= line.size(); ++end) {
    if (end == line.size() || (!is_quoted && separators.find(line[end]) != std::string::npos)) {
      cells.push_back(trimmed(line.substr(start, end - start), cell_padding));
      start = end + 1;
    } else if (line[end] == '"') {
      is_quoted = !is_quoted;
    }
  }
  return cells;
}

}  // namespace

std::vector<double> TextRows::next() {
  while (const std::optional<std::string> whole = next_line()) {
    const std::string_view line = content_of(*whole);
    note_decimal_marks(line);
    if (std::vector row = numbers_in(line); !row.empty()) {
      require_whole_table(row.size());
      all_like_decimals_ &= line.find_first_of(" \t;.\"") == std::string::npos &&
                            line.find(",-") == std::string::npos;
      return row;
    }
    // A spreadsheet writes such rows before and after a table, but within one a value is missing.
    if (columns_ > 0 && !line.empty()) {
      empty_row_line_ = line_;
    }
  }
  return {};
}

void TextRows::require_whole_table(std::size_t length) {
  if (empty_row_line_ != 0) {
    throw std::runtime_error(fmt::format(
        "line {} has only empty cells; write 0 for zero, or remove it", empty_row_line_));
  }
  columns_ = columns_ == 0 ? length : columns_;
  if (length != columns_) {
    throw std::runtime_error(fmt::format(
        "the row on line {} has a length of {}, and the first of {}", line_, length, columns_));
  }
}

std::optional<std::string> TextRows::next_line() {
  std::string line;
  while (start_ < text_.size() || !has_ended_) {
    if (start_ == text_.size()) {
      take_in_text();
      continue;
    }
    const char letter = text_[start_++];
    const bool is_second_half = std::exchange(follows_return_, letter == '\r') && letter == '\n';
    if (letter != '\r' && letter != '\n') {
      line += letter;
    } else if (!is_second_half) {
      ++line_;
      return line;
    }
  }
  return std::nullopt;
}

void TextRows::take_in_text() {
  text_ = input_.take(offset_);
  if (text_.find('\0') != std::string::npos) {
    throw std::runtime_error("it is not plain text; save it as CSV, in UTF-8");
  }
  start_ = 0;
  has_ended_ = text_.empty();
  // The last line may lack its end.
  text_ += has_ended_ ? "\n" : "";
}

void TextRows::note_decimal_marks(std::string_view line) {
  if (line.find(';') == std::string::npos) {
    return;
  }
  has_points_ = has_points_ || line.find('.') != std::string::npos;
  has_decimal_commas_ = has_decimal_commas_ || line.find(',') != std::string::npos;
  if (has_points_ && has_decimal_commas_) {
    throw std::runtime_error(fmt::format(
        "by line {}, its numbers have both points and commas; remove the marks for thousands",
        line_));
  }
}

std::vector<double> TextRows::numbers_in(std::string_view line) const {
  const bool has_semicolons = line.find(';') != std::string::npos;
  const bool has_commas = line.find(',') != std::string::npos;
  std::vector<std::string_view> cells;
  if (has_semicolons || has_commas) {
    cells = cells_of(line, has_semicolons ? ";" : ",");
  } else {
    cells = cells_of(line, " \t");
    std::erase(cells, "");
  }
  // Spreadsheets pad rows with empty cells.
  while (!cells.empty() && cells.back().empty()) {
    cells.pop_back();
  }
  std::vector<double> numbers(cells.size());
  std::ranges::transform(cells, numbers.begin(),
                         [&](std::string_view cell) { return number_in(cell, has_semicolons); });
  return numbers;
}

double TextRows::number_in(std::string_view cell, bool has_decimal_comma) const {
  if (cell.empty()) {
    throw std::runtime_error(fmt::format("line {} has an empty cell; write 0 for zero", line_));
  }
  std::string word(cell);
  if (has_decimal_comma) {
    std::ranges::replace(word, ',', '.');
  }
  const std::optional<double> number = numbers::parse_decimal(word);
  if (!number || !std::isfinite(*number)) {
    throw std::runtime_error(fmt::format(
        R"(line {} has "{}", which is no finite number such as -1.5e3; put "# " before a heading)",
        line_, cell.substr(0, longest_quotation)));
  }
  return *number;
}

}  // namespace tagflow::flow_app
