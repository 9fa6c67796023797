#include <memory>

#include "command/commands.hpp"
#include "command/output.hpp"
#include "command/selection.hpp"
#include "trace/reports/reports.hpp"

namespace tagflow::command {
namespace {

struct ReportArguments {
  Selection selection;
  bool wants_json = false;
  std::string other_file;
  std::string output;
  Age age = 0;
};

using Reporter = void (*)(const ReportArguments&);

void print_summary(const ReportArguments& arguments) {
  const trace::TracedRun run = load(arguments.selection);
  const trace::Summary summary = summarise(run);
  print(arguments.wants_json ? trace::json_text(summary_json(run, summary)) + '\n'
                             : summary_text(run, summary));
}

void print_age(const ReportArguments& arguments) {
  const trace::TracedRun run = load(arguments.selection);
  const trace::AgeJourney journey = follow_age(run, arguments.age);
  print(arguments.wants_json ? trace::json_text(journey_json(run, journey)) + '\n'
                             : journey_text(run, journey));
}

void print_comparison(const ReportArguments& arguments) {
  Selection other = arguments.selection;
  other.file = arguments.other_file;
  const trace::TracedRun first = load(arguments.selection);
  const trace::TracedRun second = load(other);
  const trace::Summary first_summary = summarise(first);
  const trace::Summary second_summary = summarise(second);
  const trace::Summarised before{first, first_summary};
  const trace::Summarised after{second, second_summary};
  print(arguments.wants_json ? trace::json_text(comparison_json(before, after)) + '\n'
                             : comparison_text(before, after));
}

void export_events(const ReportArguments& arguments) {
  const trace::TracedRun run = load(arguments.selection);
  write_output(arguments.output, [&run](std::ostream& file) { write_chrome_events(run, file); });
}

}  // namespace

void add_report_commands(CLI::App& trace) {
  const auto arguments = std::make_shared<ReportArguments>();
  const auto add = [&](const char* name, const char* purpose, Reporter report) {
    CLI::App* command = trace.add_subcommand(name, purpose);
    declare_selection(*command, arguments->selection);
    command->callback([arguments, report] { report(*arguments); });
    return command;
  };
  CLI::App* summary = add("summary", "Where the time went, and the bottleneck", print_summary);
  CLI::App* age = add("age", "One item's journey, and its latency in parts", print_age);
  age->add_option("N", arguments->age, "The age")
      ->required()
      ->check(CLI::Range(std::int64_t{0}, INT64_MAX).description(""));
  CLI::App* compare = add("compare", "What changed, node by node", print_comparison);
  compare->add_option("OTHER", arguments->other_file, "A later trace")->required();
  for (CLI::App* command : {summary, age, compare}) {
    command->add_flag("--json", arguments->wants_json, "Print JSON");
  }
  add("export", "Write Chrome trace events, for Perfetto", export_events)
      ->add_option("-o,--output", arguments->output, "The JSON file")
      ->required();
}

}  // namespace tagflow::command
