#include "compiler/text/diagnostic.hpp"

#include <algorithm>

#include "compiler/text/characters.hpp"

namespace tagflow::compiler {
namespace {

/// Of a long line, so many bytes are shown on each side of the caret.
constexpr std::size_t shown_bytes = 120;

std::string without_controls(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(shown, [](char byte) { return is_control(byte) && byte != '\t'; }, '?');
  return shown;
}

std::string shown_before(std::string_view lead) {
  if (lead.size() <= shown_bytes) {
    return without_controls(lead);
  }
  lead.remove_prefix(lead.size() - shown_bytes);
  const auto* const start = std::ranges::find_if(lead, starts_character);
  return "..." + without_controls({start, lead.end()});
}

std::string shown_from(Position position) {
  std::string_view rest = position.source->text().substr(position.offset);
  rest = rest.substr(0, rest.find('\n'));
  if (rest.size() <= shown_bytes) {
    return without_controls(rest);
  }
  const auto* const end = std::find_if(rest.begin() + shown_bytes, rest.end(), starts_character);
  return without_controls({rest.begin(), end}) + "...";
}

/// Tabs stay, so that it is as wide as `text` wherever the terminal has its tab stops.
std::string blanks_under(std::string_view text) {
  std::string blanks;
  for (const char byte : text) {
    if (starts_character(byte)) {
      blanks += byte == '\t' ? '\t' : ' ';
    }
  }
  return blanks;
}

}  // namespace

std::string spell_diagnostic(Position position, std::string_view severity,
                             std::string_view message) {
  const auto column = std::ranges::count_if(position.lead(), starts_character) + 1;
  const std::string headline = fmt::format("{}:{}:{}: {}: {}", position.source->name(),
                                           position.line(), column, severity, message);
  const std::string before = shown_before(position.lead());
  return fmt::format("{}\n{}{}\n{}^\n", without_controls(headline), before, shown_from(position),
                     blanks_under(before));
}

std::string counted(std::size_t count, std::string_view noun) {
  return count == 0 ? fmt::format("no {}s", noun)
                    : fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace tagflow::compiler
