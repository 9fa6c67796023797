#include "flags/values.hpp"

#include <CLI/CLI.hpp>
#include <tagflow/interpreter/options.hpp>

#include <cctype>

namespace tagflow::flags {
namespace {

std::string without_leading_zeros(std::string text) {
  const std::size_t first = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  while (text.size() > first + 1 && text[first] == '0' &&
         std::isdigit(static_cast<unsigned char>(text[first + 1])) != 0) {
    text.erase(first, 1);
  }
  return text;
}

}  // namespace

void add_time(CLI::App& command, const std::string& flag, Time& time, const char* summary) {
  const auto set = [&time, flag](const std::string& text) {
    time = parse_duration(text);
    if (!time) {
      throw CLI::ValidationError(flag, "must be a time such as 3h50m, 90s or 50ms, not " + text);
    }
  };
  command.add_option_function<std::string>(flag, set, summary)->type_name("TIME");
}

void read_whole_numbers_in_decimal(CLI::App& command) {
  for (CLI::Option* option : command.get_options()) {
    const std::string type = option->get_type_name();
    if (type.starts_with("INT") || type.starts_with("UINT")) {
      option->transform(without_leading_zeros);
    }
  }
  for (CLI::App* subcommand : command.get_subcommands({})) {
    read_whole_numbers_in_decimal(*subcommand);
  }
}

}  // namespace tagflow::flags
