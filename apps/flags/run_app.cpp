#include "flags/run_app.hpp"

#include <CLI/CLI.hpp>
#include <tagflow/interpreter/run_main.hpp>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <iterator>
#include <limits>
#include <map>
#include <system_error>
#include <vector>

#include "flags/values.hpp"

namespace tagflow::flags {
namespace {

constexpr const char* runtime_group = "Runtime";
constexpr const char* long_job_group = "Long jobs";

void declare_runtime_flags(CLI::App& command, Options& options) {
  const auto set_progress = [&options](const std::string& name) {
    options.progress = progress_named(name);
    if (!options.progress) {
      throw CLI::ValidationError("--progress", "must be off, auto, bar or lines, not " + name);
    }
  };
  const auto set_sequential = [&options] { options.sequential = true; };
  const auto unset_fusion = [&options] { options.fusion = false; };
  const auto set_stats = [&options] { options.stats = true; };
  const auto positive = CLI::Range(1, std::numeric_limits<int>::max()).description("");

  command.option_defaults()->group(runtime_group);
  command.add_option("--workers", options.workers, "Threads on each rank [its share of the cores]")
      ->check(positive);
  command.add_option("--window", options.window, "The most items in flight [sizes itself]")
      ->check(positive);
  command.add_option("--batch", options.batch, "The most items in one instruction [sizes itself]")
      ->check(positive);
  command.add_flag_callback("--no-fusion", unset_fusion, "Queue every instruction, however quick");
  command.add_flag_callback("--sequential", set_sequential, "Do everything on one thread");
  command.add_option_function<std::string>("--progress", set_progress, "off, auto, bar or lines")
      ->envname("TAGFLOW_PROGRESS");
  command.add_option("--graph", options.graph, "Write the dataflow graph, for Graphviz")
      ->type_name("FILE");
  command.add_option("--trace", options.trace, "Record the run, for `tagflow trace`")
      ->type_name("FILE");
  command.add_flag_callback("--stats", set_stats, "Print each node's count and times");
  command.add_option("--plan", options.plan, "Follow a plan from `tagflow plan`")
      ->type_name("FILE");
  command.add_option("--place", options.place, "Pin nodes to ranks or hosts")
      ->type_name("NODE=PLACE,...");
  command.option_defaults()->group("Options");
}

void declare_long_job_flags(CLI::App& command, Options& options) {
  command.option_defaults()->group(long_job_group);
  add_time(command, "--time-limit", options.time_limit, "Stop after this long, with status 75");
  command.add_option("--checkpoint", options.checkpoint, "Save the run here, and resume from it")
      ->type_name("FILE");
  add_time(command, "--checkpoint-every", options.checkpoint_every,
           "From one save to the next [5s]");
  command.add_option("--dump", options.dump, "Leave the inputs of a kernel that fails")
      ->type_name("FILE");
  command.add_option("--replay", options.replay, "Fire only that kernel again")->type_name("FILE");
  command.add_flag_callback(
      "--verify", [&options] { options.verify = true; }, "Repeat samples of the work, and compare");
  command.option_defaults()->group("Options");
}

bool is_programs_own(const CLI::Option& option) {
  return option.get_group() != runtime_group && option.get_group() != long_job_group;
}

/// The arguments that decide the results. Those of the runtime may change from job to job.
/// Checkpoints store this, so it must not depend on the order in which flags are declared.
std::string spell_arguments(const CLI::App& command) {
  std::map<std::string, std::string> values_by_flag;
  for (const CLI::Option* option : command.get_options()) {
    if (!is_programs_own(*option)) {
      continue;
    }
    for (const std::string& value : option->results()) {
      values_by_flag[option->get_positional() ? "" : " " + option->get_name()] += " " + value;
    }
  }
  std::string text = command.get_name();
  for (const auto& [flag, values] : values_by_flag) {
    text += flag + values;
  }
  for (const CLI::App* subcommand : command.get_subcommands()) {
    text += " " + spell_arguments(*subcommand);
  }
  return text;
}

/// Every value of the program's own arguments that names a file or a folder.
std::vector<std::string> files_named_in(const CLI::App& command) {
  std::vector<std::string> files;
  for (const CLI::Option* option : command.get_options()) {
    const std::string type = option->get_type_name();
    if (is_programs_own(*option) && (type.starts_with("FILE") || type.starts_with("PATH"))) {
      std::ranges::copy(option->results(), std::back_inserter(files));
    }
  }
  for (const CLI::App* subcommand : command.get_subcommands()) {
    std::ranges::copy(files_named_in(*subcommand), std::back_inserter(files));
  }
  return files;
}

/// What the runtime writes would destroy an input, or be mixed into an output.
void refuse_shared_files(const CLI::App& command) {
  const auto in_full = [](const std::string& name) {
    std::error_code opening_will_tell;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(name, opening_will_tell),
                                             opening_will_tell);
  };
  std::vector<std::string> files = files_named_in(command);
  for (const char* flag : {"--checkpoint", "--dump", "--graph", "--trace"}) {
    for (const std::string& name : command.get_option(flag)->results()) {
      const std::filesystem::path file = in_full(name);
      const bool may_be_shared = file.empty() || file == "/dev/null";
      if (!may_be_shared && std::ranges::count(files, file, in_full) > 0) {
        throw CLI::ValidationError(flag, '"' + name + "\" is named for something else too");
      }
      files.push_back(name);
    }
  }
}

/// Prints the help or the version that was asked for, or else fails with the parser's complaint.
int answer(int argc, char** argv, const CLI::App& command, const CLI::ParseError& reason) {
  return run_main(argc, argv, {.sequential = true, .checkpoint = ""}, [&](Runtime& runtime) {
    if (reason.get_exit_code() != 0) {
      throw UsageError(std::string(reason.what()) + "; see " + command.get_name() + " --help");
    }
    if (runtime.rank() == 0) {
      command.exit(reason);
    }
  });
}

}  // namespace

int run_app(int argc, char** argv, const Application& application) {
  // A closed pipe is then an error of the write, which is reported like a full disk.
  std::signal(SIGPIPE, SIG_IGN);

  CLI::App command(application.summary, application.name);
  command.set_version_flag("--version", application.name + " " TAGFLOW_VERSION);
  Options options{.progress = application.progress};
  declare_runtime_flags(command, options);
  declare_long_job_flags(command, options);
  application.declare(command);
  read_whole_numbers_in_decimal(command);
  try {
    command.parse(argc, argv);
    refuse_shared_files(command);
  } catch (const CLI::ParseError& reason) {
    return answer(argc, argv, command, reason);
  }
  options.checkpoint_identity = spell_arguments(command);
  return run_main(argc, argv, options, application.run);
}

}  // namespace tagflow::flags
