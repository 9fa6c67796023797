#pragma once

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include "support/ffmpeg_programs.hpp"
#include "support/files.hpp"
#include "support/temporary_folder.hpp"

namespace tagflow::testing {

struct Finished {
  int status = 0;
  std::string output;
  std::string errors;
  /// The lines of `errors` that are ours, and not the launcher's.
  std::vector<std::string> messages;
  /// Apart from those, since they depend on this machine's cores.
  std::vector<std::string> hints;
};

/// A user's bash, in an empty folder, with the project's programs on its path.
class Shell {
 public:
  /// A pipeline fails if any of its parts does, and a command that hangs gives status 124.
  Finished run(const std::string& command) const {
    const std::string line = fmt::format(
        "cd {} && PATH={}:$PATH timeout 100 bash -o pipefail -c {} </dev/null >.output 2>.errors",
        shell_word(folder_.path()), shell_word(TAGFLOW_PROGRAMS), shell_word(command));
    const int status = std::system(line.c_str());
    Finished finished{WEXITSTATUS(status), read(".output"), read(".errors"), {}, {}};
    std::istringstream errors(finished.errors);
    for (std::string message; std::getline(errors, message);) {
      if (message.starts_with("tagflow: hint")) {
        finished.hints.push_back(message);
      } else if (message.starts_with("tagflow")) {
        finished.messages.push_back(message);
      }
    }
    return finished;
  }

  /// Like `run`, for a command that must succeed.
  Finished must(const std::string& command) const {
    Finished finished = run(command);
    INFO(command, "\n", finished.errors);
    REQUIRE(finished.status == 0);
    return finished;
  }

  /// Checks that `command` gives `status` and exactly one message, which holds `text`.
  void check_fails(const std::string& command, int status, const std::string& text) const {
    const Finished finished = run(command);
    INFO(command, "\n", finished.errors);
    CHECK(finished.status == status);
    CHECK(finished.errors.find("MPI_ABORT") == std::string::npos);
    REQUIRE(finished.messages.size() == 1);
    CHECK(finished.messages.front().find(text) != std::string::npos);
  }

  std::filesystem::path path(const std::string& name) const { return folder_ / name; }
  std::string read(const std::string& name) const { return read_file(path(name)); }

 private:
  TemporaryFolder folder_;
};

/// What to put before a program's name to start it on so many ranks; with 0, it runs alone.
inline std::string on_ranks(int ranks) {
  return ranks == 0 ? "" : fmt::format("{} -np {} ", shell_word(TAGFLOW_MPIRUN), ranks);
}

inline bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace tagflow::testing
