#include "flags/run_app.hpp"

#include <CLI/CLI.hpp>
#include <tagflow/interpreter/run_main.hpp>

#include <csignal>
#include <limits>

namespace tagflow::flags {
namespace {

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

  command.option_defaults()->group("Runtime");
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

/// Prints the help or the version that was asked for, or else fails with the parser's complaint.
int answer(int argc, char** argv, const CLI::App& command, const CLI::ParseError& reason) {
  return run_main(argc, argv, {.sequential = true}, [&](Runtime& runtime) {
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
  application.declare(command);
  try {
    command.parse(argc, argv);
  } catch (const CLI::ParseError& reason) {
    return answer(argc, argv, command, reason);
  }
  return run_main(argc, argv, options, application.run);
}

}  // namespace tagflow::flags
