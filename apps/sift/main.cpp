#include "flags/keep_going.hpp"
#include "sift/arguments.hpp"
#include "sift/commands.hpp"

int main(int argc, char** argv) {
  using namespace tagflow;
  sift::Arguments arguments;
  const auto declare = [&](CLI::App& program) { declare_arguments(program, arguments); };
  const auto run = [&](Runtime& runtime) {
    if (runtime.rank() == 0) {
      refuse_to_overwrite(arguments);
    }
    if (arguments.command == sift::Command::detect) {
      detect(runtime, arguments);
    } else {
      match(runtime, arguments);
    }
  };
  return flags::run_app_over_files(
      argc, argv, {"tagflow-sift", "Finds and matches SIFT features.", declare, run});
}
