#include "flags/live.hpp"

#include <CLI/CLI.hpp>

#include <chrono>
#include <iostream>
#include <map>
#include <sstream>
#include <string>

namespace tagflow::flags {

void declare_live_flags(CLI::App& command, LiveFlags& flags) {
  const std::map<std::string, Strictness> kinds{
      {"soft", Strictness::soft}, {"firm", Strictness::firm}, {"hard", Strictness::hard}};
  const auto set_strictness = [&flags, kinds](const std::string& name) {
    flags.strictness = kinds.at(name);
  };
  const char* group = "Live input";
  command
      .add_flag("--live", flags.is_live, "Take frames as they come, and drop those that must wait")
      ->group(group);
  add_time(command, "--deadline", flags.deadline, "For each frame, as in 50ms; implies --live");
  command.get_option("--deadline")->group(group);
  command
      .add_option_function<std::string>("--strictness", set_strictness,
                                        "Whether a late frame is kept, dropped, or an error")
      ->check(CLI::IsMember(kinds))
      ->group(group);
}

std::optional<Live> timing_of(const LiveFlags& flags, Strictness usually) {
  if (!flags.is_live && !flags.deadline && !flags.strictness) {
    return std::nullopt;
  }
  // Long enough to ride out a busy moment, and short enough to look live.
  constexpr std::chrono::milliseconds default_deadline(200);
  return Live{.deadline = flags.deadline.value_or(default_deadline),
              .strictness = flags.strictness.value_or(flags.deadline ? usually : Strictness::soft)};
}

void print_timing(const Runtime& runtime, std::string_view program, const Report& report) {
  std::istringstream lines(runtime.rank() == 0 ? describe_timing(report) : "");
  for (std::string line; std::getline(lines, line);) {
    std::cerr << std::string(program) + ": " + line + '\n';
  }
}

}  // namespace tagflow::flags
