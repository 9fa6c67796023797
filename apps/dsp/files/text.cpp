#include "dsp/files/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace tagflow::dsp {
namespace {

constexpr std::string_view white_space = " \t\r\n";
constexpr std::size_t text_per_read = 8 * numbers_per_read;
/// Far more than any number needs. A file without white space is not read to its end.
constexpr std::size_t longest_word = 1024;

std::optional<float> number_in(std::string_view word) {
  if (word.starts_with('+')) {
    word.remove_prefix(1);
  }
  // As a double, so that what is too small for a float becomes 0.
  double number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  const bool is_number = error == std::errc() && end == word.end();
  return is_number ? std::optional(static_cast<float>(number)) : std::nullopt;
}

}  // namespace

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
  input_.release_before(offset_);
  std::string text(std::min(input_.wait_for(offset_), text_per_read), '\0');
  text.resize(input_.read(offset_, std::as_writable_bytes(std::span(text))));
  offset_ += std::ssize(text);
  has_ended_ = text.empty();
  unparsed_ += has_ended_ ? "\n" : text;
}

void TextReader::parse_whole_words(std::vector<float>& numbers) {
  std::string_view rest = unparsed_;
  while (rest.find_first_of(white_space) != std::string_view::npos || rest.size() > longest_word) {
    const std::string_view word = rest.substr(0, rest.find_first_of(white_space));
    if (word.empty()) {
      line_ += rest.front() == '\n' ? 1U : 0U;
      rest.remove_prefix(1);
    } else if (const auto number = number_in(word); number && word.size() <= longest_word) {
      numbers.push_back(*number);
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

}  // namespace tagflow::dsp
