#include <tagflow/kernel_language/detail/program.hpp>

#include <fmt/format.h>
#include <CLI/CLI.hpp>
#include <tagflow/kernel_language/detail/timer.hpp>

#include <charconv>
#include <limits>

#include "flags/run_app.hpp"

namespace tagflow::detail::p2g {
namespace {

/// With hyphens, as flags usually are, and as the param is written if that differs. A param takes
/// its name over from the runtime, so that no flag added there later can break a program.
std::string claim_names(CLI::App& command, const Flag& flag) {
  const std::string written = fmt::format("--{}", flag.name);
  std::string usual = written;
  std::ranges::replace(usual, '_', '-');
  if (CLI::Option* taken = command.get_option_no_throw(usual)) {
    command.remove_option(taken);
  }
  return usual == written ? usual : usual + "," + written;
}

/// CLI11 would read 010 as octal, and a letter as an int8.
template <class Number>
Number read_number(const std::string& text, const std::string& names) {
  Number number{};
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number);
  if (error != std::errc() || end != last) {
    using Limits = std::numeric_limits<Number>;
    throw CLI::ValidationError(
        names.substr(0, names.find(',')),
        fmt::format("must be a {}number from {} to {}, not \"{}\"",
                    Limits::is_integer ? "whole " : "", Limits::lowest(), Limits::max(), text));
  }
  return number;
}

template <class Number>
CLI::Option* add_flag_for(Number& value, const std::string& names, CLI::App& command) {
  const auto set = [&value, names](const std::string& text) {
    value = read_number<Number>(text, names);
  };
  return command.add_option_function<std::string>(names, set)
      ->type_name(std::is_integral_v<Number> ? "INT" : "FLOAT");
}

CLI::Option* add_flag_for(bool& value, const std::string& names, CLI::App& command) {
  return command.add_flag(names, value);
}

CLI::Option* add_flag_for(std::string& value, const std::string& names, CLI::App& command) {
  return command.add_option(names, value);
}

void declare_flag(const Flag& flag, CLI::App& command) {
  const std::string names = claim_names(command, flag);
  CLI::Option* const option =
      std::visit([&](auto* value) { return add_flag_for(*value, names, command); }, flag.value);
  const std::string preset =
      std::visit([](auto* value) { return fmt::to_string(*value); }, flag.value);
  const bool is_required = flag.need == Need::required;
  option->required(is_required);
  option->description(
      is_required ? flag.help
                  : fmt::format("{}{}[{}]", flag.help, flag.help.empty() ? "" : " ", preset));
}

}  // namespace

int run_program(int argc, char** argv, const std::string& name, const std::vector<Flag>& flags,
                void (*declare)(fields::FieldProgram&)) {
  const auto declare_flags = [&flags](CLI::App& command) {
    for (const Flag& flag : flags) {
      declare_flag(flag, command);
    }
  };
  const auto run = [declare](Runtime& runtime) {
    fields::FieldProgram program;
    declare(program);
    start_clock();
    runtime.run(std::move(program));
  };
  return tagflow::flags::run_app(argc, argv,
                                 {.name = name,
                                  .summary = "",
                                  .declare = declare_flags,
                                  .run = run,
                                  .progress = Progress::off});
}

}  // namespace tagflow::detail::p2g
