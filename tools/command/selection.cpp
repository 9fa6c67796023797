#include "command/selection.hpp"

#include "trace/model/age_range.hpp"
#include "trace/reading/read_run.hpp"

namespace tagflow::command {

void declare_selection(CLI::App& command, Selection& selection) {
  command.add_option("FILE", selection.file, "A trace")->required();
  command.add_option("--run", selection.run, "Which of its runs, from 0 [the last]")
      ->check(CLI::Range(0, INT32_MAX).description(""))
      ->type_name("K");
  command.add_option("--ages", selection.ages, "Only these ages, both ends included")
      ->type_name("A:B");
}

trace::TracedRun load(const Selection& selection) {
  const std::optional<trace::AgeRange> ages =
      selection.ages ? std::optional(trace::parse_age_range(*selection.ages)) : std::nullopt;
  const trace::TraceBlocks file(selection.file);
  trace::TracedRun run = read_run(file, selection.run.value_or(file.runs() - 1));
  return ages ? select_ages(std::move(run), *ages) : std::move(run);
}

}  // namespace tagflow::command
