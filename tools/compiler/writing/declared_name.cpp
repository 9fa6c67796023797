#include "compiler/writing/declared_name.hpp"

#include <algorithm>
#include <array>

#include "compiler/reading/cpp_scanner.hpp"

namespace tagflow::compiler {
namespace {

constexpr std::string_view blanks = " \t\r\n";

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

bool is_plain_type(std::string_view type) {
  constexpr std::array other_kinds{"class",   "enum",  "namespace", "struct",
                                   "typedef", "union", "using"};
  const auto is_in_type = [type](const char* word) {
    return type.find(word) != std::string_view::npos;
  };
  const std::size_t arguments_end = type.rfind('>');
  const std::string_view after_arguments =
      type.substr(arguments_end == std::string_view::npos ? 0 : arguments_end);
  return word_length(type) > 0 && std::ranges::none_of(other_kinds, is_in_type) &&
         type.find_first_of("([/*&#") == std::string_view::npos &&
         after_arguments.find_first_of(",<") == std::string_view::npos;
}

bool is_one_initialiser(std::string_view text) {
  const bool is_one_list =
      text.ends_with('}') && std::ranges::count(text, '{') == 1 && text.find(',') > text.find('{');
  return is_one_list || text.find(',') == std::string_view::npos;
}

}  // namespace

std::optional<std::string_view> declared_name(std::string_view declaration) {
  declaration = without_blanks(declaration.substr(0, declaration.find_last_not_of(';') + 1));
  const std::size_t head_size = std::min(declaration.find_first_of("={"), declaration.size());
  const std::string_view head = without_blanks(declaration.substr(0, head_size));
  const std::size_t name_start = head.find_last_of(blanks) + 1;
  const std::string_view name = head.substr(name_start);
  const bool is_plain = !name.empty() && word_length(name) == name.size() &&
                        is_plain_type(head.substr(0, name_start)) &&
                        is_one_initialiser(declaration.substr(head_size));
  return is_plain ? std::optional(name) : std::nullopt;
}

}  // namespace tagflow::compiler
