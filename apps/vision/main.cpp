#include "flags/keep_going.hpp"
#include "vision/arguments.hpp"

int main(int argc, char** argv) {
  using namespace tagflow;
  vision::Arguments arguments;
  const auto declare = [&](CLI::App& program) { declare_arguments(program, arguments); };
  const auto run = [&](Runtime& runtime) {
    if (runtime.rank() == 0) {
      refuse_to_overwrite(arguments);
    }
    arguments.command(runtime, arguments);
  };
  return flags::run_app_over_files(
      argc, argv,
      {"tagflow-vision", "Filters, measures and follows what a camera sees.", declare, run});
}
