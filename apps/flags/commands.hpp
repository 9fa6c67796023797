#pragma once

#include <functional>

#include "flags/run_app.hpp"

// For the programs that have several commands.

namespace tagflow::flags {

/// Declares a command, of which the user must give one. The runtime's flags may come after it.
/// `choose` is called once its arguments have been parsed.
CLI::App& add_command(CLI::App& program, const char* name, const char* summary,
                      std::function<void()> choose);

struct WholeNumbers {
  int least = 0;
  int most = 0;
  bool are_powers_of_two = false;
};

void add_whole_number(CLI::App& command, const char* flag, int& value, const char* summary,
                      const WholeNumbers& allowed);

}  // namespace tagflow::flags
