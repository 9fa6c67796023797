#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "numbers/byte_input.hpp"

namespace tagflow::flow_app {

/// Reads a table of finite numbers, as people type it and spreadsheets save it.
///
/// Cells are parted by semicolons, or else by commas, or else by white space, and may be in quotes.
/// With semicolons, a comma is a decimal mark. Empty lines and what follows "# " do not count. A
/// failure is a std::runtime_error that names the line, but not the file.
class TextRows {
 public:
  /// `input` must outlive the reader.
  explicit TextRows(numbers::ByteInput& input) : input_(input) {}

  /// Empty at the end. Throws unless it is as long as the first.
  std::vector<double> next();

  /// Whether all rows were like "1,5", which may have been meant as one number.
  bool may_have_split_decimals() const noexcept { return columns_ == 2 && all_like_decimals_; }

 private:
  /// For a new row of that length.
  void require_whole_table(std::size_t length);
  std::optional<std::string> next_line();
  void take_in_text();
  void note_decimal_marks(std::string_view line);
  std::vector<double> numbers_in(std::string_view line) const;
  double number_in(std::string_view cell, bool has_decimal_comma) const;

  numbers::ByteInput& input_;
  std::int64_t offset_ = 0;
  bool has_ended_ = false;
  std::string text_;
  /// Where in `text_` the next line starts.
  std::size_t start_ = 0;
  bool follows_return_ = false;
  std::uint64_t line_ = 0;
  std::uint64_t empty_row_line_ = 0;
  std::size_t columns_ = 0;
  bool all_like_decimals_ = true;
  // In the rows that have semicolons.
  bool has_points_ = false;
  bool has_decimal_commas_ = false;
};

}  // namespace tagflow::flow_app
