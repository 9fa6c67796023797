#include "flags/commands.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <bit>
#include <charconv>
#include <string>
#include <utility>

namespace tagflow::flags {
namespace {

CLI::Validator whole_number(int least, int most, bool is_power_of_two) {
  const std::string range = fmt::format("from {} to {}", least, most);
  const auto check = [=](const std::string& text) -> std::string {
    int value = 0;
    const char* end = text.data() + text.size();
    const bool fits = std::from_chars(text.data(), end, value).ptr == end && value >= least &&
                      value <= most &&
                      (!is_power_of_two || std::has_single_bit(static_cast<unsigned>(value)));
    if (!fits) {
      return fmt::format("must be a {} {}, not {}",
                         is_power_of_two ? "power of two" : "whole number", range, text);
    }
    return "";
  };
  return {check, range};
}

}  // namespace

CLI::App& add_command(CLI::App& program, const char* name, const char* summary,
                      std::function<void()> choose) {
  program.require_subcommand(1);
  CLI::App& command = *program.add_subcommand(name, summary);
  command.fallthrough();
  command.footer("The runtime's flags apply too; see " + program.get_name() + " --help.");
  command.callback(std::move(choose));
  return command;
}

void add_whole_number(CLI::App& command, const char* flag, int& value, const char* summary,
                      const WholeNumbers& allowed) {
  command.add_option(flag, value, summary)
      ->check(whole_number(allowed.least, allowed.most, allowed.are_powers_of_two));
}

}  // namespace tagflow::flags
