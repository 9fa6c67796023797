#include "numbers/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace tagflow::numbers {
namespace {

constexpr std::string_view white_space = " \t\r\n";
constexpr std::size_t text_per_read = 8 * numbers_per_read;
/// Far more than any number needs. A file without white space is not read to its end.
constexpr std::size_t longest_word = 1024;

}  // namespace

std::optional<double> parse_decimal(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) {
    word.remove_prefix(1);
  }
  double number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  return error == std::errc() && end == word.end() ? std::optional(number) : std::nullopt;
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

Buffer TextReader::read() {
  std::vector<float> numbers;
  parse_whole_words(numbers);
  while (numbers.empty() && !has_ended_) {
    take_in_text();
    parse_whole_words(numbers);
  }
  return Buffer::copy_of(std::as_bytes(std::span(numbers)));
}

ReadPosition TextReader::position_after(std::uint64_t numbers) const {
  return {numbers, offset_, line_, unparsed_};
}

bool TextReader::jump_to(const ReadPosition& position) {
  offset_ = position.offset;
  line_ = position.line;
  unparsed_ = position.unparsed;
  return true;
}

void TextReader::take_in_text() {
  const std::string text = input_.take(offset_, text_per_read);
  has_ended_ = text.empty();
  unparsed_ += has_ended_ ? "\n" : text;
}

void TextReader::parse_whole_words(std::vector<float>& numbers) {
  std::string_view rest = unparsed_;
  while (rest.find_first_of(white_space) != std::string_view::npos || rest.size() > longest_word) {
    rest = without_byte_order_mark(rest);
    const std::string_view word = rest.substr(0, rest.find_first_of(white_space));
    if (word.empty()) {
      line_ += rest.front() == '\n' ? 1U : 0U;
      rest.remove_prefix(1);
    } else if (const auto number = parse_decimal(word); number && word.size() <= longest_word) {
      // By way of a double, what is too small for a float becomes 0.
      numbers.push_back(static_cast<float>(*number));
      rest.remove_prefix(word.size());
    } else if (numbers.empty()) {
      throw std::runtime_error(fmt::format("line {} holds something that is no number", line_));
    } else {
      break;  // The next read tells.
    }
  }
  unparsed_.erase(0, unparsed_.size() - rest.size());
}

std::string lines_of(std::span<const float> numbers) {
  std::string lines;
  for (const float number : numbers) {
    fmt::format_to(std::back_inserter(lines), "{}\n", number);
  }
  return lines;
}

}  // namespace tagflow::numbers
