#pragma once

#include <unistd.h>

#include <string>
#include <vector>

namespace tagflow::tools {

/// A program and its arguments. No shell sees them.
using Command = std::vector<std::string>;

/// The descriptors that become a new process's standard streams.
struct Streams {
  int input = STDIN_FILENO;
  int output = STDOUT_FILENO;
  int errors = STDERR_FILENO;
};

/// Returns whether it succeeded. Throws std::system_error, which names it, if it cannot be started.
bool run_to_end(Command command, const Streams& streams = {});

}  // namespace tagflow::tools
