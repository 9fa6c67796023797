#include "trace/view/graphviz.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <tagflow/graph/error.hpp>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <string>
#include <system_error>

namespace tagflow::trace {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

using TemporaryFile = std::unique_ptr<std::FILE, CloseFile>;

// Unlike a pipe, a file can neither fill up nor raise SIGPIPE.
TemporaryFile temporary_file_of(std::string_view text) {
  TemporaryFile file(std::tmpfile());
  if (!file || std::fwrite(text.data(), 1, text.size(), file.get()) != text.size() ||
      std::fseek(file.get(), 0, SEEK_SET) != 0) {
    throw Error(fmt::format("cannot write a temporary file for Graphviz: {}",
                            std::generic_category().message(errno)));
  }
  return file;
}

pid_t start_dot(std::FILE* input, std::FILE* output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);

  std::string program = "dot";
  std::string format = "-Tjson0";
  const std::array<char*, 3> words{program.data(), format.data(), nullptr};
  pid_t process = 0;
  const int failure = posix_spawnp(&process, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    throw Error(fmt::format("cannot run `dot` to lay out the graph: {}; install Graphviz",
                            std::generic_category().message(failure)));
  }
  return process;
}

}  // namespace

Json run_dot(std::string_view graph) {
  const TemporaryFile input = temporary_file_of(graph);
  const TemporaryFile output = temporary_file_of("");
  const pid_t process = start_dot(input.get(), output.get());
  int status = 0;
  if (waitpid(process, &status, 0) == process && status == 0 &&
      std::fseek(output.get(), 0, SEEK_SET) == 0) {
    Json answer = Json::parse(output.get(), nullptr, /*allow_exceptions=*/false);
    if (answer.is_object()) {
      return answer;
    }
  }
  throw Error("Graphviz could not lay out the graph; check that `dot -Tjson0` works");
}

}  // namespace tagflow::trace
