#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "numbers/byte_input.hpp"
#include "numbers/number_reader.hpp"

// Numbers in decimal.

namespace tagflow::numbers {

/// Such as "-1.5e3", "+2" or "inf". None unless all of `word` is one number.
std::optional<double> parse_decimal(std::string_view word);

/// Windows puts one before a text in UTF-8.
std::string_view without_byte_order_mark(std::string_view text);

/// Reads numbers with any white space between them.
class TextReader final : public NumberReader {
 public:
  /// `input` must outlive the reader.
  explicit TextReader(ByteInput& input) : input_(input) {}

  Buffer read() override;
  ReadPosition position_after(std::uint64_t numbers) const override;
  bool jump_to(const ReadPosition& position) override;

 private:
  void take_in_text();
  void parse_whole_words(std::vector<float>& numbers);

  ByteInput& input_;
  std::int64_t offset_ = 0;
  bool has_ended_ = false;
  std::string unparsed_;
  std::uint64_t line_ = 1;
};

/// A line for each number, with just the digits that give the same float back.
std::string lines_of(std::span<const float> numbers);

}  // namespace tagflow::numbers
