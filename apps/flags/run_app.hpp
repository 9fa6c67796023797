#pragma once

#include <tagflow/interpreter/runtime.hpp>

#include <functional>
#include <string>

// CLI11 takes seconds to compile, so only the files that declare flags include it.
namespace CLI {  // NOLINT(readability-identifier-naming): the library's own name.
class App;
}

namespace tagflow::flags {

struct Application {
  std::string name;
  std::string summary;
  /// Declares the program's own arguments, after the runtime's.
  std::function<void(CLI::App&)> declare;
  /// Called on every rank once they have been parsed.
  std::function<void(Runtime&)> run;
  /// Unless the flag or the variable says otherwise.
  Progress progress = Progress::automatic;
};

/// The `main` of each of Tagflow's programs. It is `run_main` with the runtime's options as flags,
/// and with help, the version and usage errors printed once, however many ranks there are.
int run_app(int argc, char** argv, const Application& application);

}  // namespace tagflow::flags
