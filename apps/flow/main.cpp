#include "flags/run_app.hpp"
#include "flow/arguments.hpp"

int main(int argc, char** argv) {
  using namespace tagflow;
  flow_app::Arguments arguments;
  const auto declare = [&](CLI::App& program) { declare_arguments(program, arguments); };
  const auto run = [&](Runtime& runtime) { arguments.command(runtime, arguments); };
  return flags::run_app(argc, argv,
                        {"tagflow-flow", "Runs flow-models: OpenCL kernels on streams of arrays.",
                         declare, run, Progress::off});
}
