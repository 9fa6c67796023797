#include <tagflow/graph/error.hpp>

#include "command/commands.hpp"
#include "compiler/text/diagnostic.hpp"
#include "exit_status.hpp"
#include "flags/values.hpp"
#include "protocol/failure.hpp"
#include "text/spelling.hpp"
#include "text/standard_streams.hpp"

namespace tagflow::command {
namespace {

int parse_and_run(int argc, char** argv) {
  CLI::App program("Builds programs in the kernel language, reads traces, and predicts from them.",
                   "tagflow");
  program.set_version_flag("--version", "tagflow " TAGFLOW_VERSION);
  program.require_subcommand(1);
  add_kernel_commands(program);
  add_predict_commands(program);
  CLI::App& trace = *program.add_subcommand("trace", "Read a trace")->require_subcommand(1);
  add_report_commands(trace);
  add_view_command(trace);
  flags::read_whole_numbers_in_decimal(program);
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return program.exit(request);
  } catch (const CLI::ParseError& reason) {
    throw UsageError(std::string(reason.what()) + "; see tagflow --help");
  }
  return 0;
}

/// Call it inside a `catch` block.
int fail_with(int status) {
  detail::tell_user(detail::printable(detail::current_exception_message()));
  return status;
}

}  // namespace
}  // namespace tagflow::command

int main(int argc, char** argv) {
  using namespace tagflow::command;
  try {
    return parse_and_run(argc, argv);
  } catch (const tagflow::compiler::CompileError& mistake) {
    tagflow::detail::write_to_standard_error(mistake.what());
    return tagflow::detail::failed_status;
  } catch (const tagflow::UsageError&) {
    return fail_with(tagflow::detail::usage_status);
  } catch (...) {
    return fail_with(tagflow::detail::failed_status);
  }
}
