#include "bench/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <sstream>
#include <stdexcept>
#include <system_error>

#include "bench/race.hpp"

namespace tagflow::bench {
namespace {

pid_t spawn(Command command, const std::filesystem::path& log) {
  std::vector<char*> arguments;
  for (std::string& word : command) {
    arguments.push_back(word.data());
  }
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, log.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&streams, STDOUT_FILENO, STDERR_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &streams, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot run " + command.front());
  }
  return child;
}

}  // namespace

Command operator+(Command first, const Command& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

double run_timed(const Command& command, const std::filesystem::path& log) {
  int status = -1;
  const double seconds = time_of([&] { waitpid(spawn(command, log), &status, 0); });
  if (status != 0) {
    std::ostringstream output;
    output << std::ifstream(log).rdbuf();
    throw std::runtime_error(fmt::format("{} failed:\n{}", fmt::join(command, " "), output.str()));
  }
  return seconds;
}

double peak_memory_of(const Command& command, const std::filesystem::path& log) {
  // A child's own count would start from what this process holds.
  const std::filesystem::path peak = log.parent_path() / "peak";
  run_timed(Command{"time", "--output", peak, "--format", "%M"} + command, log);
  double kibibytes = 0;
  std::ifstream(peak) >> kibibytes;
  return kibibytes;
}

Command on_cores(int cores) {
  return {"taskset", "--cpu-list", fmt::format("0-{}", cores - 1)};
}

Command on_two_ranks() {
  // ob1 skips a search for fast networks, whose fixed cost would flatter the slower contender.
  return {"mpirun", "--allow-run-as-root", "--mca", "pml", "ob1", "-np", "2"};
}

std::filesystem::path own_program() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

}  // namespace tagflow::bench
