#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <filesystem>
#include <memory>

#include "command/commands.hpp"
#include "command/output.hpp"
#include "command/selection.hpp"
#include "trace/view/view.hpp"

namespace tagflow::command {
namespace {

struct ViewArguments {
  Selection selection;
  std::string output;
};

void write_view(const ViewArguments& arguments) {
  const std::filesystem::path extension = std::filesystem::path(arguments.output).extension();
  const bool wants_page = extension == ".html";
  if (!wants_page && extension != ".svg") {
    throw UsageError(fmt::format("\"{}\" must end in .html for a page, or in .svg for a still",
                                 arguments.output));
  }
  const trace::TracedRun run = load(arguments.selection);
  if (wants_page) {
    require_fit_on_page(run);
  }
  const trace::Summary summary = summarise(run);
  const auto write = wants_page ? trace::write_page : trace::write_still;
  write_output(arguments.output, [&](std::ostream& file) { write(run, summary, file); });
}

}  // namespace

void add_view_command(CLI::App& trace) {
  const auto arguments = std::make_shared<ViewArguments>();
  CLI::App* view = trace.add_subcommand("view", "Write a page to explore, or a still for a slide");
  declare_selection(*view, arguments->selection);
  view->add_option("-o,--output", arguments->output, "An .html or .svg file")->required();
  view->callback([arguments] { write_view(*arguments); });
}

}  // namespace tagflow::command
