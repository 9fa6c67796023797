#include <tagflow/graph/error.hpp>

#include <charconv>
#include <memory>

#include "command/commands.hpp"
#include "command/output.hpp"
#include "command/selection.hpp"
#include "flags/text_output.hpp"
#include "predict/calibration.hpp"
#include "predict/planning/planner.hpp"
#include "predict/prediction.hpp"
#include "text/standard_streams.hpp"
#include "transport/launcher.hpp"

namespace tagflow::command {
namespace {

struct PredictArguments {
  Selection selection;
  predict::Size size;
  std::optional<std::string> machine;
  std::vector<std::string> faster;
  std::string output;
  bool wants_json = false;
};

predict::MachineProfile profile_of(const PredictArguments& arguments) {
  return arguments.machine ? predict::read_machine_file(*arguments.machine)
                           : predict::MachineProfile();
}

std::pair<std::string, double> parse_speedup(const std::string& text) {
  const std::size_t equals = text.rfind('=');
  const char* end = text.data() + text.size();
  double factor = 0;
  if (equals == std::string::npos || std::from_chars(&text[equals + 1], end, factor).ptr != end ||
      !(factor >= 0.001)) {
    throw UsageError("--faster takes a node and a factor from 0.001 up, as in encode=2, not " +
                     text);
  }
  return {text.substr(0, equals), factor};
}

void warn_of_devices() {
  detail::tell_user(
      "warning: the trace has device work, and devices are not modelled: every rank is "
      "taken to have one that is never full, so these times may be far too short");
}

void print_prediction(const PredictArguments& arguments) {
  const Selection& selection = arguments.selection;
  predict::Question question{
      .size = arguments.size, .profile = profile_of(arguments), .run = selection.run};
  if (selection.ages) {
    question.ages = trace::parse_age_range(*selection.ages);
  }
  for (const std::string& text : arguments.faster) {
    question.faster.insert(parse_speedup(text));
  }
  const predict::Prediction prediction = answer(trace::TraceBlocks(selection.file), question);
  if (prediction.has_device_work) {
    warn_of_devices();
  }
  print(arguments.wants_json ? trace::json_text(prediction_json(prediction)) + '\n'
                             : prediction_text(prediction));
}

void write_plan(const PredictArguments& arguments) {
  const trace::TracedRun run = load(arguments.selection);
  const detail::Plan plan = make_plan(run, profile_of(arguments), arguments.size);
  if (!run.device_commands.empty()) {
    warn_of_devices();
  }
  write_output(arguments.output, [&plan](std::ostream& file) { file << to_plan_text(plan); });
  if (!flags::is_standard_output(arguments.output)) {
    print(arguments.wants_json ? trace::json_text(predict::plan_json(plan)) + '\n'
                               : predict::plan_text(plan));
  }
}

void write_calibration(const PredictArguments& arguments) {
  const std::shared_ptr<detail::Transport> transport = detail::connect_to_job();
  const std::string text = to_machine_text(predict::calibrate(*transport));
  if (transport->rank() == 0) {
    write_output(arguments.output, [&text](std::ostream& file) { file << text; });
    if (!flags::is_standard_output(arguments.output)) {
      print(text);
    }
  }
}

void declare_target(CLI::App& command, PredictArguments& arguments) {
  declare_selection(command, arguments.selection);
  command.add_option("--ranks", arguments.size.ranks, "How many ranks [1]")
      ->check(CLI::Range(1, 4096).description(""));
  command.add_option("--workers", arguments.size.workers, "Workers on each rank [1]")
      ->check(CLI::Range(1, 1024).description(""));
  command
      .add_option("--machine", arguments.machine,
                  "Their speeds and links, as calibrate writes them")
      ->type_name("FILE");
  command.add_flag("--json", arguments.wants_json, "Print JSON");
}

}  // namespace

void add_predict_commands(CLI::App& program) {
  const auto arguments = std::make_shared<PredictArguments>();

  CLI::App& predict =
      *program.add_subcommand("predict", "Replay a trace on other ranks and workers");
  declare_target(predict, *arguments);
  predict.get_option("--run")->description("Only this run, from 0");
  predict.add_option("--faster", arguments->faster, "What if a node were so many times as fast?")
      ->allow_extra_args(false)
      ->type_name("NODE=FACTOR");
  predict.callback([arguments] { print_prediction(*arguments); });

  CLI::App& plan = *program.add_subcommand("plan", "Map and order a static graph for low latency");
  declare_target(plan, *arguments);
  plan.add_option("-o,--output", arguments->output, "The file for TAGFLOW_PLAN")->required();
  plan.callback([arguments] { write_plan(*arguments); });

  CLI::App& calibrate =
      *program.add_subcommand("calibrate", "Measure this machine, or under mpirun the job's");
  calibrate.add_option("-o,--output", arguments->output, "The file for --machine")->required();
  calibrate.callback([arguments] { write_calibration(*arguments); });
}

}  // namespace tagflow::command
