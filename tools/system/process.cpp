#include "system/process.hpp"

#include <spawn.h>
#include <sys/wait.h>

#include <system_error>
#include <utility>

namespace tagflow::tools {

bool run_to_end(Command command, const Streams& streams) {
  std::vector<char*> words;
  for (std::string& word : command) {
    words.push_back(word.data());
  }
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const auto& [given, standard] :
       {std::pair(streams.input, STDIN_FILENO), std::pair(streams.output, STDOUT_FILENO),
        std::pair(streams.errors, STDERR_FILENO)}) {
    // A stream that is handed on may be closed, and then cannot be duplicated.
    if (given != standard) {
      posix_spawn_file_actions_adddup2(&actions, given, standard);
    }
  }
  pid_t process = 0;
  const int failure = posix_spawnp(&process, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    throw std::system_error(failure, std::generic_category(),
                            "cannot run \"" + command.front() + '"');
  }
  int status = 0;
  return waitpid(process, &status, 0) == process && status == 0;
}

}  // namespace tagflow::tools
