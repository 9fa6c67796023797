#include "dsp/arguments.hpp"
#include "flags/checks.hpp"
#include "flags/run_app.hpp"

int main(int argc, char** argv) {
  using namespace tagflow;
  dsp::Arguments arguments;
  const auto declare = [&](CLI::App& program) { declare_arguments(program, arguments); };
  const auto run = [&](Runtime& runtime) {
    if (runtime.rank() == 0) {
      flags::refuse_to_overwrite(arguments.output.path, arguments.input.path);
    }
    arguments.command(runtime, arguments);
  };
  return flags::run_app(
      argc, argv,
      {"tagflow-dsp", "Runs stream filters on signals and pictures.", declare, run, Progress::off});
}
