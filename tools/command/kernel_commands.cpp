#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <filesystem>
#include <memory>

#include "command/commands.hpp"
#include "command/cpp_compiler.hpp"
#include "command/output.hpp"
#include "compiler/checking/checker.hpp"
#include "compiler/writing/cpp.hpp"
#include "compiler/writing/dot.hpp"
#include "flags/text_output.hpp"
#include "text/standard_streams.hpp"

namespace tagflow::command {
namespace {

struct KernelArguments {
  std::string program;
  std::string output = "-";
  std::vector<std::string> compiler_flags;
};

using Translator = std::string (*)(const compiler::Program&);

std::string translate(const KernelArguments& arguments, Translator translator) {
  const std::filesystem::path output = arguments.output;
  std::error_code missing;
  if (output.extension() == ".p2g" || equivalent(output, arguments.program, missing)) {
    throw UsageError(fmt::format("\"{}\" would be a program's source; name another file with -o",
                                 arguments.output));
  }
  const compiler::Source source = compiler::read_source(arguments.program);
  const compiler::Program program = compiler::read_program(source);
  for (const std::string& warning : program.warnings) {
    detail::write_to_standard_error(warning);
  }
  return translator(program);
}

void write_translation(const KernelArguments& arguments, Translator translator) {
  const std::string text = translate(arguments, translator);
  write_output(arguments.output, [&text](std::ostream& file) { file << text; });
}

void build_program(const KernelArguments& arguments) {
  if (flags::is_standard_output(arguments.output)) {
    throw UsageError("an executable cannot go to standard output; name a file with -o");
  }
  const std::string cpp = translate(arguments, compiler::to_cpp);
  check_is_no_trace(arguments.output);
  std::vector<std::string> flags{
      "-iquote", std::filesystem::absolute(arguments.program).parent_path().string()};
  flags.insert(flags.end(), arguments.compiler_flags.begin(), arguments.compiler_flags.end());
  compile_and_link(cpp, arguments.output, flags);
}

CLI::App& add_kernel_command(CLI::App& program, const std::string& name, const std::string& summary,
                             KernelArguments& arguments) {
  CLI::App& command = *program.add_subcommand(name, summary);
  command.add_option("file", arguments.program, "A program in the kernel language")->required();
  return command;
}

void add_translation(CLI::App& program, const std::string& name, const std::string& summary,
                     Translator translator) {
  const auto arguments = std::make_shared<KernelArguments>();
  CLI::App& command = add_kernel_command(program, name, summary, *arguments);
  command.add_option("-o,--output", arguments->output, "The file to write [standard output]");
  command.callback([arguments, translator] { write_translation(*arguments, translator); });
}

}  // namespace

void add_kernel_commands(CLI::App& program) {
  const auto arguments = std::make_shared<KernelArguments>();
  CLI::App& build =
      add_kernel_command(program, "build", "Make an executable from a .p2g file", *arguments);
  build.add_option("-o,--output", arguments->output, "The executable to write")->required();
  build.add_option("flags", arguments->compiler_flags, "After --, for the C++ compiler and linker");
  build.callback([arguments] { build_program(*arguments); });

  add_translation(program, "compile", "Translate a .p2g file to C++", compiler::to_cpp);
  add_translation(program, "graph", "Draw a .p2g file's kernels and fields, for Graphviz",
                  compiler::to_dot);
}

}  // namespace tagflow::command
